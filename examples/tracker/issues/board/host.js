// The view's end of MCP Apps: JSON-RPC with the host, over postMessage.

/**
 * @typedef {object} ToolResult
 * @property {{type: string, text?: string}[]} [content]
 * @property {unknown} [structuredContent]
 * @property {boolean} [isError]
 *
 * @typedef {object} HostContext
 * @property {"light" | "dark"} [theme]
 * @property {{variables?: Record<string, string | undefined>, css?: {fonts?: string}}} [styles]
 * @property {{height?: number, maxHeight?: number}} [containerDimensions]
 * @property {{tool: {name: string}}} [toolInfo]
 *
 * @typedef {object} View
 * @property {string} tool The name of the tool whose result it shows.
 * @property {(args: Record<string, unknown>) => void} oninput Gets that tool's arguments.
 * @property {(data: unknown) => void} onresult Gets its structured result.
 * @property {(error: Error) => void} onerror Gets its failure.
 */

/**
 * Connects to the host, and from then on follows its theme and tells it the page's height.
 * @param {View} view
 */
function connectToHost(view) {
  const root = document.documentElement;
  const fonts = document.head.appendChild(document.createElement("style"));
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  let lastID = 0;
  let called = false; // the view has called a tool itself
  /** @type {HostContext} */
  let context = {};

  /** @param {object} message */
  const send = (message) => window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

  /** @type {(method: string, params: object) => Promise<any>} */
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastID, { resolve, reject });
      send({ id: lastID, method, params });
    });

  /** @param {ToolResult} result */
  function dataOf(result) {
    if (result.isError) throw new Error(result.content?.map((block) => block.text).join("\n") || "The tool failed.");
    return result.structuredContent;
  }

  /** @param {HostContext} changes */
  function follow(changes) {
    context = { ...context, ...changes };
    root.style.cssText = "";
    root.style.colorScheme = context.theme ?? "";
    for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value ?? "");
    fonts.textContent = context.styles?.css?.fonts ?? "";
  }

  // A page that is taller than the host allows scrolls.
  function reportHeight() {
    const { height, maxHeight } = context.containerDimensions ?? {};
    if (height !== undefined) return;
    const wanted = Math.ceil(root.getBoundingClientRect().height);
    send({ method: "ui/notifications/size-changed", params: { height: Math.min(wanted, maxHeight ?? Infinity) } });
  }

  /** @type {(method: string, params: any) => void} */
  function notified(method, params) {
    // A host may announce the view's own calls too, and callTool returns their results.
    if (called && method.startsWith("ui/notifications/tool-")) return;
    switch (method) {
      case "ui/notifications/host-context-changed":
        follow(params);
        return reportHeight();
      case "ui/notifications/tool-input":
        return view.oninput(params.arguments ?? {});
      case "ui/notifications/tool-result":
        return void Promise.resolve(params).then(dataOf).then(view.onresult).catch(view.onerror);
      case "ui/notifications/tool-cancelled":
        return view.onerror(new Error("The call was cancelled."));
    }
  }

  window.addEventListener("message", ({ source, data }) => {
    if (source !== window.parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (method === undefined) {
      if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(result);
      waiting.delete(id);
    } else if (id === undefined) {
      notified(method, params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      send({ id, result: {} });
    } else {
      send({ id, error: { code: -32601, message: `unknown method ${method}` } });
    }
  });

  const ready = request("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: document.title, version: "1" },
    appCapabilities: {},
  }).then((host) => {
    follow(host.hostContext ?? {});
    send({ method: "ui/notifications/initialized" });
    new ResizeObserver(reportHeight).observe(root);
    return host.hostCapabilities ?? {};
  });
  ready.catch(view.onerror);

  return {
    /**
     * Calls one of the server's tools, and returns its structured result or throws its error.
     * @param {string} name
     * @param {object} args
     */
    async callTool(name, args) {
      called = true;
      await ready;
      // A mount or a gateway gives all of a server's tools one prefix.
      const own = context.toolInfo?.tool.name ?? "";
      const prefix = own.endsWith(view.tool) ? own.slice(0, -view.tool.length) : "";
      return dataOf(await request("tools/call", { name: prefix + name, arguments: args }));
    },

    /**
     * Tells the model what the person has done here, in place of what it was told before.
     * A host may not pass it on.
     * @param {string} text
     */
    async tellModel(text) {
      if ((await ready).updateModelContext) {
        await request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(console.warn);
      }
    },
  };
}
