// Connects the official TypeScript client of each era to "mcpgen dev", once, and then
// saves each edit. It reads a Plan as JSON on standard input, and prints a Report for
// each client.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HTTPV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/**
 * @typedef {{source: string, tool: string, broken: boolean}} Edit
 * @typedef {{dir: string, url?: string, command: string, edits: Edit[]}} Plan
 * @typedef {{tools: string[], text: string, isError: boolean}} Outcome
 * @typedef {{server: string, faults: string[], outcomes: Outcome[]}} Report
 */

/** @type {Plan} */
const plan = JSON.parse(await text(process.stdin));
const info = { name: "interop", version: "1.0.0" };
const patient = { timeout: 300_000 };
const stdio = { command: plan.command, args: ["dev"], cwd: plan.dir, env: /** @type {Record<string, string>} */ (process.env) };

/** @param {boolean} modern */
async function connect(modern) {
  let heard = () => {};
  const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => heard() } };
  let client;
  if (modern) {
    client = new v2.Client(info, { listChanged, versionNegotiation: { mode: { pin: "2026-07-28" } } });
    await client.connect(plan.url ? new v2.StreamableHTTPClientTransport(new URL(plan.url)) : new StdioV2(stdio), patient);
  } else {
    client = new ClientV1(info, { listChanged });
    await client.connect(plan.url ? new HTTPV1(new URL(plan.url)) : new StdioV1(stdio), patient);
  }
  /** @type {Report} */
  const report = { server: client.getServerVersion()?.name ?? "", faults: [], outcomes: [] };
  client.onclose = () => report.faults.push("closed");
  client.onerror = (/** @type {Error} */ error) => report.faults.push(error.message);

  /** @returns {Promise<void>} */
  const nextChange = () => new Promise((resolve) => (heard = resolve));
  const list = async () => (await client.listTools()).tools.map((tool) => tool.name);
  await list();

  /**
   * Starts before the edit is saved. A good one is announced, so only a broken one is polled for.
   * @param {Edit} edit
   */
  const follow = async ({ tool, broken }) => {
    let change = nextChange();
    while (!broken) {
      await change;
      change = nextChange();
      if ((await list()).includes(tool)) break;
    }
    let result;
    do {
      result = await client.callTool({ name: tool, arguments: {} });
    } while (broken && !result.isError);
    const [{ text }] = /** @type {{text: string}[]} */ (result.content);
    report.outcomes.push({ tools: await list(), text, isError: result.isError === true });
  };
  return { client, report, follow };
}

const peers = await Promise.all([connect(false), connect(true)]);
for (const edit of plan.edits) {
  const followed = Promise.all(peers.map((peer) => peer.follow(edit)));
  const file = join(plan.dir, "main.go");
  writeFileSync(file + "~", edit.source);
  renameSync(file + "~", file);
  await followed;
}
console.log(JSON.stringify(peers.map((peer) => peer.report)));
await Promise.all(peers.map((peer) => peer.client.close()));
