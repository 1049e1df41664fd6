// An OpenID provider on a free loopback port, whose address it prints. Clients
// register themselves, except "robot" and "desk", whose secret is "robot-secret".
// The user "ada" agrees to everything, on a page that submits itself.
//
// GET /record lists what it has done. POST /brief makes the next access token
// last two seconds, although the client is told an hour.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

import Provider from "oidc-provider";

const scopes = "orders:read orders:write";
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

/** @type {Record<"browsers" | "grants" | "tokens" | "revoked", string[]>} */
const record = { browsers: [], grants: [], tokens: [], revoked: [] };
let brief = false;

const provider = new Provider(issuer, {
  clients: [
    { client_id: "robot", client_secret: "robot-secret", grant_types: ["client_credentials"], redirect_uris: [], response_types: [] },
    {
      client_id: "desk",
      client_secret: "robot-secret",
      application_type: "native",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: ["http://127.0.0.1/desk"],
    },
  ],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["for tests"] },
  scopes: ["openid", "offline_access", ...scopes.split(" ")],
  // The TypeScript SDK registers for its first scopes alone, and could never step up.
  extraClientMetadata: {
    properties: ["note"],
    validator(_context, _key, _value, metadata) {
      if (metadata.client_name === "TypeScript") {
        delete metadata.scope;
      }
    },
  },
  ttl: { AccessToken: 3600, ClientCredentials: 3600, Grant: 3600, Interaction: 3600, RefreshToken: 3600, Session: 3600 },
  findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  issueRefreshToken: (_context, client) => client.grantTypeAllowed("refresh_token"),
  rotateRefreshToken: true,
  formats: {
    customizers: {
      jwt(_context, _token, parts) {
        if (brief) {
          parts.payload.exp = Math.floor(Date.now() / 1000) + 2;
        }
        brief = false;
      },
    },
  },
  features: {
    clientCredentials: { enabled: true },
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, resource) => ({ audience: resource, scope: scopes, accessTokenFormat: "jwt" }),
    },
  },
});

provider.on("grant.success", (context) => {
  const { access_token, refresh_token } = /** @type {{access_token: string, refresh_token?: string}} */ (context.body);
  record.grants.push(String(context.oidc.params?.grant_type));
  record.tokens.push(...(refresh_token ? [refresh_token] : []), access_token);
});
provider.on("grant.revoked", (_context, id) => record.revoked.push(id));

/** @type {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => Promise<void>} */
async function agree(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "ada", clientId: String(params.client_id) });
  grant.addOIDCScope(String(params.scope));
  grant.addResourceScope(String(params.resource), String(params.scope));
  record.browsers.push(String(request.headers["user-agent"]));
  await provider.interactionFinished(request, response, { login: { accountId: "ada" }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on("request", (request, response) => {
  if (request.url === "/record") {
    response.end(JSON.stringify(record));
  } else if (request.url === "/brief") {
    brief = true;
    response.end();
  } else if (!request.url?.startsWith("/interaction/")) {
    serve(request, response);
  } else if (request.method === "POST") {
    agree(request, response).catch((error) => response.writeHead(500).end(String(error)));
  } else {
    response.writeHead(200, { "Content-Type": "text/html" });
    response.end('<!doctype html><body onload="document.forms[0].submit()"><form method="post"><button>Agree</button></form>');
  }
});
console.log(issuer);
