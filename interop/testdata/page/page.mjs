// A web page that calls a tool in each era, on each of the servers that
// /servers names, and reports what came of it.

/**
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {object} message
 */
function post(url, headers, message) {
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/json, text/event-stream", ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
  });
}

/** @param {Response} response */
async function textOf(response) {
  const answer = /** @type {{result: {content: {text: string}[]}}} */ (await response.json());
  return answer.result.content[0].text;
}

/** @param {string} url */
async function inSession(url) {
  const hello = await post(url, {}, { method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {} } });
  const headers = { "Mcp-Session-Id": hello.headers.get("Mcp-Session-Id") ?? "", "MCP-Protocol-Version": "2025-11-25" };
  const text = await textOf(await post(url, headers, { method: "tools/call", params: { name: "greet", arguments: { name: "page" } } }));
  const ended = await fetch(url, { method: "DELETE", headers });
  return `${text} ${ended.status}`;
}

/** @param {string} url */
async function modern(url) {
  const headers = { "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "route", "Mcp-Param-Region": "eu" };
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} };
  return textOf(await post(url, headers, { method: "tools/call", params: { name: "route", arguments: { region: "eu" }, _meta } }));
}

const outcomes = [];
for (const url of /** @type {string[]} */ (await (await fetch("/servers")).json())) {
  for (const use of [inSession, modern]) {
    outcomes.push(await use(url).catch(String));
  }
}
await fetch("/report", { method: "POST", body: JSON.stringify(outcomes) });

export {};
