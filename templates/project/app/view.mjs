// @ts-check

/**
 * @typedef {{dice: number[], total: number}} Roll
 * @typedef {{isError?: boolean, content: {text?: string}[], structuredContent: Roll}} Result
 * @typedef {{theme?: string, styles?: {variables?: Record<string, string>}, toolInfo?: {tool: {name: string}}}} HostContext
 */

const root = document.documentElement;
const [dice, message, button] = document.querySelectorAll("#dice, #message, button");

/**
 * Draws a result of the tool. textContent keeps data from being read as markup.
 * @param {Result} result
 */
function draw({ isError, content, structuredContent: roll }) {
  if (isError) return say(content[0]?.text ?? "The tool failed.");
  dice.replaceChildren(...roll.dice.map((die) => Object.assign(document.createElement("span"), { textContent: String(die) })));
  button.removeAttribute("hidden");
  say(`Total: ${roll.total}`);
}

/** @param {string} text */
function say(text) {
  message.textContent = text;
}

button.addEventListener("click", () => {
  const name = context.toolInfo?.tool.name ?? "roll_dice"; // a gateway may have renamed it
  request("tools/call", { name, arguments: { count: dice.children.length } }).then(draw, (error) => say(error.message));
});

// The rest is the view's end of MCP Apps: JSON-RPC with the host, over postMessage.

/** @type {HostContext} */
const context = {};
/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let lastID = 0;

/** @param {object} body */
function send(body) {
  parent.postMessage({ jsonrpc: "2.0", ...body }, "*");
}

/** @type {(method: string, params: object) => Promise<any>} */
function request(method, params) {
  send({ id: ++lastID, method, params });
  return new Promise((resolve, reject) => waiting.set(lastID, { resolve, reject }));
}

/** @param {HostContext} changes */
function follow(changes) {
  Object.assign(context, changes);
  root.style.cssText = "";
  root.style.colorScheme = context.theme ?? "";
  for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value ?? "");
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  switch (data.method) {
    case undefined: // an answer
      waiting.get(data.id)?.[data.error ? "reject" : "resolve"](data.error ?? data.result);
      return waiting.delete(data.id);
    case "ui/notifications/tool-result":
      return draw(data.params);
    case "ui/notifications/tool-cancelled":
      return say("The call was cancelled.");
    case "ui/notifications/host-context-changed":
      return follow(data.params);
    case "ping":
    case "ui/resource-teardown":
      return send({ id: data.id, result: {} });
    default:
      if ("id" in data) send({ id: data.id, error: { code: -32601, message: "unknown method" } });
  }
});

const host = await request("ui/initialize", { protocolVersion: "2026-01-26", appInfo: { name: "dice", version: "1" }, appCapabilities: {} });
follow(host.hostContext);
send({ method: "ui/notifications/initialized" });
new ResizeObserver(() => {
  send({ method: "ui/notifications/size-changed", params: { height: Math.ceil(root.getBoundingClientRect().height) } });
}).observe(root);
