// An OpenID provider on loopback, at the port given. Its clients "ada" and "bob",
// whose secret is "secret", get JWT access tokens by their own credentials.
import { generateKeyPairSync } from "node:crypto";

import Provider from "oidc-provider";

const port = Number(process.argv[2]);
const scopes = ["orders:read", "orders:write", "orders:stock"];
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

/** @type {import("oidc-provider").Configuration} */
const configuration = {
  clients: ["ada", "bob"].map((name) => ({
    client_id: name,
    client_secret: "secret",
    grant_types: ["client_credentials"],
    redirect_uris: [],
    response_types: [],
  })),
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  ttl: { ClientCredentials: 3600 },
  features: {
    clientCredentials: { enabled: true },
    devInteractions: { enabled: false },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, resource) => ({ audience: resource, scope: scopes.join(" "), accessTokenFormat: "jwt" }),
    },
  },
};

new Provider(`http://127.0.0.1:${port}`, configuration).listen(port, "127.0.0.1");
