// A host for one view, made of the official client and AppBridge. A test bundles it, and
// drives it through window.testHost.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport, getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";

/** @import { McpUiHostContext, McpUiResourceCsp, McpUiResourceMeta } from "@modelcontextprotocol/ext-apps/app-bridge" */

/**
 * Allows a view what it has declared, and its own inline code.
 * @param {McpUiResourceCsp} declared
 */
function policy({ connectDomains = [], resourceDomains = [], frameDomains = [], baseUriDomains = [] }) {
  const sources = {
    "default-src": [],
    "script-src": ["'unsafe-inline'", ...resourceDomains],
    "style-src": ["'unsafe-inline'", ...resourceDomains],
    "img-src": ["data:", ...resourceDomains],
    "media-src": ["data:", ...resourceDomains],
    "font-src": resourceDomains,
    "connect-src": connectDomains,
    "frame-src": frameDomains,
    "base-uri": baseUriDomains,
  };
  return Object.entries(sources).map(([name, list]) => `${name} ${list.join(" ") || "'none'"}`).join("; ");
}

const testHost = {
  /** @type {Client | undefined} */
  client: undefined,
  /** @type {AppBridge | undefined} */
  bridge: undefined,
  /** @type {unknown} What the view last gave for the model. */
  modelContext: undefined,

  /**
   * Calls a tool, and shows the result in its view.
   * @param {string} url
   * @param {string} name
   * @param {Record<string, unknown>} args
   */
  async show(url, name, args) {
    const info = { name: "test-host", version: "1" };
    const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
    const client = (this.client = new Client(info, { capabilities: { extensions } }));
    await client.connect(new StreamableHTTPClientTransport(new URL(url)));
    const tool = (await client.listTools()).tools.find((tool) => tool.name === name);
    const uri = tool && getToolUiResourceUri(tool);
    if (!uri) throw new Error(`${name} has no view`);
    const [view] = (await client.readResource({ uri })).contents;
    if (!("text" in view)) throw new Error("the view is not text");
    const ui = /** @type {McpUiResourceMeta | undefined} */ (view._meta?.ui);

    const frame = document.createElement("iframe");
    frame.setAttribute("sandbox", "allow-scripts");
    frame.setAttribute("csp", policy(ui?.csp ?? {}));
    frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";
    document.body.style.margin = "0";
    document.body.replaceChildren(frame);

    /** @type {McpUiHostContext} */
    const hostContext = { theme: "light", toolInfo: { tool }, containerDimensions: { maxHeight: 2000, maxWidth: 2000 } };
    const bridge = (this.bridge = new AppBridge(client, info, { serverTools: {}, updateModelContext: { text: {} } }, { hostContext }));
    bridge.onsizechange = ({ height }) => void (frame.style.height = `${height}px`);
    bridge.onupdatemodelcontext = async (params) => {
      this.modelContext = params;
      return {};
    };
    const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
    const peer = /** @type {Window} */ (frame.contentWindow);
    await bridge.connect(new PostMessageTransport(peer, peer));
    frame.srcdoc = view.text;
    await initialized;
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(await client.callTool({ name, arguments: args }));
  },

  /** Lets go of the view and its server. */
  async close() {
    await this.bridge?.close();
    await this.client?.close();
  },
};

Object.assign(window, { testHost });
