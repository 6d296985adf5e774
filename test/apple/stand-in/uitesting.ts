// UITestingBridge: IPv6 only, one read for each request, and success for what it doesn't do. It follows
// Sources/UITestingBridge/UITestingBridge.swift in LeePepe/AppleUITesting, except where another file is named.
import { createServer } from "node:net";
import { all, screenshot, serve } from "./app.ts";

const roles = {
  Button: "AXButton",
  StaticText: "AXStaticText",
  Heading: "AXHeading",
  Window: "AXWindow",
  Alert: "AXSheet",
  Table: "AXTable",
  Cell: "AXRow",
  Switch: "AXCheckBox",
};

export function uiTesting(app, { platform = "macOS", old = false } = {}) {
  const state = { faults: [], requests: [] };
  const root = () => {
    const { views, modal } = app.screen();
    const children = [{ type: "Heading", label: app.title }, ...views, ...(modal ? [modal] : [])];
    return {
      type: "Application",
      label: "Shop",
      children: app.launching ? [] : [{ type: "Window", label: "Shop", children }],
    };
  };
  // `axNodeFromElement` reads no AXDescription and no state, and drops a value that isn't a string, as a checkbox's is.
  const encode = (view, levels) => ({
    role: view.type.endsWith("Field") ? "AXTextField" : (roles[view.type] ?? "AXGroup"),
    ...(view.type === "StaticText" && !view.value
      ? { value: view.label }
      : { title: view.described ? undefined : view.label, value: view.type === "Switch" ? undefined : view.value }),
    identifier: view.id,
    children: levels > 0 ? view.children?.map((child) => encode(child, levels - 1)) : undefined,
  });
  // `findAXElement` takes the first in the whole app, behind a sheet too.
  const find = (id) => all([root()]).find((view) => view.id === id);

  /** Sources/UIActionKit: UIAction.swift, ActionExecutor+macOS.swift and ActionExecutor.swift's errors. */
  function act(action) {
    const [[kind, given]] = Object.entries(action);
    const view = given.identifier && find(given.identifier);
    if (given.identifier && !view)
      return { success: false, message: `Element not found: ${given.identifier}`, duration: 0 };
    if (kind === "tap") app.press(view);
    else if (kind === "tapCoordinate") app.pressAt(given);
    else if (kind !== "typeText") app.log.push(kind);
    else if (!view.readOnly) app.type(view.label, given.text, true);
    return { success: true, message: "Done", duration: 0.01 };
  }

  /** The routes of `startServer`. */
  function answer(verb, { pathname, searchParams }, body) {
    state.requests.push(pathname);
    if (pathname === "/ax-tree")
      return [200, platform === "iOS" ? { label: "", identifier: "", value: "", traits: 0 } : encode(root(), 6)];
    if (old) return [404, "Not Found"];
    if (pathname === "/screenshot") return [200, { image: screenshot(), format: "png" }];
    if (pathname === "/ax-tree/element") {
      state.beforeLookup?.();
      const id = searchParams.get("id");
      // `buildMacOSElementJSON` doesn't escape the identifier.
      return [200, find(id) ? encode(find(id), 2) : `{"error":"Element not found","identifier":"${id}"}`];
    }
    if (verb !== "POST") return [405, { error: "Method not allowed" }];
    try {
      return [200, act(JSON.parse(body))];
    } catch {
      state.faults.push(`Not a whole action in one read: ${body}`);
      return [400, '{"error":"Invalid "JSON""}'];
    }
  }

  // `SimpleHTTPServer.handle`
  const server = createServer((socket) =>
    socket.once("data", (chunk) => {
      const [head, body] = chunk.subarray(0, 65_536).toString().split("\r\n\r\n");
      const [verb, path] = head.split(" ");
      const [status, reply] = answer(verb, new URL(path, "http://bridge"), body);
      const text = typeof reply === "string" ? reply : JSON.stringify(reply);
      socket.end(
        `HTTP/1.1 ${status} OK\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
      );
    }),
  );
  return serve(server, "::1", (port) => `uitesting://[::1]:${port}`, state);
}
