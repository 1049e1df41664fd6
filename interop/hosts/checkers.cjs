// Asks JavaScript libraries for their verdicts. It reads a JSON array on
// standard input, and writes an array with one answer for each item.
const { readFileSync } = require("node:fs");
const { isDeepStrictEqual } = require("node:util");
const { toStrictJsonSchema } = require("openai/lib/transform");

/** @type {Record<string, (item: any) => string>} */
const checkers = {
  // The checker mends what it can, so a schema passes only if it needs nothing.
  strict(schema) {
    const mended = toStrictJsonSchema(schema);
    return isDeepStrictEqual(mended, schema) ? "" : `it had to be mended to ${JSON.stringify(mended)}`;
  },
  // A digit for each text says whether the pattern matches it.
  pattern(/** @type {{pattern: string, texts: string[]}} */ { pattern, texts }) {
    const compiled = new RegExp(pattern, "u");
    return texts.map((text) => (compiled.test(text) ? "1" : "0")).join("");
  },
};

/** @type {unknown[]} */
const items = JSON.parse(readFileSync(0, "utf8"));
const answers = items.map((item) => {
  try {
    return checkers[process.argv[2]](item);
  } catch (error) {
    return `threw ${error}`;
  }
});
console.log(JSON.stringify(answers));
