// Serves the benchmark's tools with the TypeScript SDK, as its guide advises:
// zod schemas for input, and plain JSON responses over HTTP.
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const addArguments = z.strictObject({ a: z.int(), b: z.int() });
const echoArguments = z.strictObject({ text: z.string() });
const query = z.strictObject({
  text: z.string().min(1).max(200),
  project: z.string().regex(/^[a-z][a-z0-9-]*$/),
  limit: z.int().min(1).max(100),
  offset: z.int().min(0),
  sort: z.strictObject({ field: z.string().min(1), order: z.enum(["asc", "desc"]) }),
  filters: z.array(z.strictObject({
    field: z.string().min(1).max(64),
    op: z.enum(["eq", "ne", "lt", "gt", "contains"]),
    value: z.string().max(256),
    weight: z.number().min(0).max(10),
    negate: z.boolean().optional(),
  })).max(20),
  labels: z.record(z.string(), z.string()),
});

const table = Array.from({ length: 40 }, (_, i) => ({
  number: 4100 + i,
  title: `Uploads time out in region ${i}`,
  summary: 'The worker logs "deadline exceeded" and retries until its queue is full.',
  score: (997 - 13 * i) / 1000,
  open: i % 3 !== 0,
  tags: ["storage", "timeout", `p${i % 4}`],
}));

/** @param {z.infer<typeof query>} q */
function search(q) {
  let total = q.text.length + q.project.length + q.sort.field.length + q.sort.order.length;
  for (const f of q.filters) {
    total += f.field.length + f.op.length + f.value.length + Math.trunc(f.weight * 4) + (f.negate ? 1 : 0);
  }
  for (const [key, value] of Object.entries(q.labels)) {
    total += key.length * value.length;
  }
  return { total, records: table.slice(q.offset, q.offset + q.limit) };
}

/** @param {string} text */
const textResult = (text) => ({ content: [{ type: /** @type {const} */ ("text"), text }] });

/** @param {Record<string, unknown>} value */
const structuredResult = (value) => ({ ...textResult(JSON.stringify(value)), structuredContent: value });

function newServer() {
  const server = new McpServer({ name: "bench", version: "1.0.0" });
  server.registerTool("add", { inputSchema: addArguments }, ({ a, b }) => structuredResult({ result: a + b }));
  server.registerTool("search", { inputSchema: query }, (q) => structuredResult(search(q)));
  server.registerTool("echo", { inputSchema: echoArguments }, ({ text }) => textResult(text));
  return server;
}

const { http } = parseArgs({ options: { http: { type: "string" } } }).values;
if (http === undefined) {
  process.stdout.setMaxListeners(0); // each answer in flight waits for the pipe to drain
  serveStdio(newServer);
} else {
  const [host, port] = http.split(":");
  const listener = createServer(toNodeHandler(createMcpHandler(newServer)));
  listener.listen(Number(port), host, () => {
    const address = /** @type {import("node:net").AddressInfo} */ (listener.address());
    console.error(`listening on http://${host}:${address.port}/mcp`);
  });
}
