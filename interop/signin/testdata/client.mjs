// Reads and writes orders by turns with the TypeScript SDK 1, signing in whenever
// that asks to. It prints each address to visit, and reads back the redirect.
//
//   node client.mjs URL
import { createInterface } from "node:readline";

import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/** @typedef {import("@modelcontextprotocol/sdk/client/auth.js").OAuthClientProvider} OAuthClientProvider */

const input = createInterface({ input: process.stdin });
const redirects = input[Symbol.asyncIterator]();
const redirectUrl = "http://127.0.0.1/unvisited";

/** @type {Awaited<ReturnType<OAuthClientProvider["clientInformation"]>>} */
let registration;
/** @type {Awaited<ReturnType<OAuthClientProvider["tokens"]>>} */
let tokens;
let verifier = "";

/** @type {OAuthClientProvider} */
const authProvider = {
  redirectUrl,
  // With a refresh token, this SDK answers a 403 by refreshing, which gains no scope.
  clientMetadata: { client_name: "TypeScript", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none", grant_types: ["authorization_code"] },
  clientInformation: () => registration,
  saveClientInformation: (saved) => void (registration = saved),
  tokens: () => tokens,
  saveTokens: (saved) => void (tokens = saved),
  codeVerifier: () => verifier,
  saveCodeVerifier: (saved) => void (verifier = saved),
  redirectToAuthorization: (address) => console.log(address.href),
};

const connection = () => new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const client = new Client({ name: "interop", version: "1.0.0" });
let transport = connection();

/**
 * @template T
 * @param {() => Promise<T>} step
 */
async function signedIn(step) {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) {
      throw error;
    }
    const { value } = await redirects.next();
    await transport.finishAuth(String(new URL(value).searchParams.get("code")));
    return step();
  }
}

await signedIn(() => client.connect((transport = connection())));
const read = { name: "list_orders", arguments: {} };
const write = { name: "place_order", arguments: {} };
for (const call of [read, write, read, write, read]) {
  const result = await signedIn(() => client.callTool(call));
  console.log(call.name, result.isError ? "failed" : "ran");
}
await client.close();
input.close();
