// A ControlKit runner, on any platform and at any revision. "A0" is A with its flat tree. It follows
// Runners/Shared/ControlKitRPCServer.swift in ondeinference/xcrs-controlkit, except where another file is named.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { all, centre, inside, SCREEN, screenshot, serve } from "./app.ts";

// `supportedMethods`
const A = [
  "info",
  "capabilities",
  "dump.ui",
  "apps.launch",
  "apps.terminate",
  "io.text",
  "io.tap",
  "io.click",
  "io.spatial.tap",
  "io.button",
];
const B = [...A, "ui.tap"];
const C = [...B, "io.swipe", "io.orientation.get", "io.orientation.set", "hinge.get"];
const D = [...C, "screenshot", "apps.activate", "io.drag", "io.scroll", "io.key", "window.resize"];
const revisions = { A0: A, A, B, C, D };
// The `#if os(...)` branches of `dispatch`
const platforms = {
  "io.tap": ["iOS", "watchOS"],
  "io.click": ["macOS"],
  "io.spatial.tap": ["visionOS"],
  "io.swipe": ["iOS"],
  "io.drag": ["macOS"],
  "io.scroll": ["macOS"],
  "io.key": ["macOS"],
};

export const BUNDLE = "com.example.shop";

/** XCTest's debug text cuts a long value short. */
const debugValue = (value) => (value?.length > 20 ? `${value.slice(0, 17)}...` : value);

/** XCTest prints values without quotes. With `quotesValues` it quotes them, which is all that runners before D read. */
export async function controlKit(
  app,
  { platform = "iOS", revision = "D", protocolVersion = 1, quotesValues = false } = {},
) {
  const state = { faults: [], requests: [] };
  const methods = revisions[revision].map((name) => `device.${name}`);
  const tv = platform === "tvOS";
  const focusable = () => app.screen().reachable.filter(({ type, disabled }) => !disabled && /Button|Field/.test(type));
  let remote;
  const focused = () =>
    tv
      ? (focusable().find(({ id }) => id === remote) ?? focusable()[0])
      : app.focus && focusable().find(({ id }) => id === app.focus);
  const misuse = (message) => {
    state.faults.push(message);
    throw new Error(message);
  };

  function tree() {
    const { views, modal } = app.screen();
    const rect = { ...SCREEN, height: 80 };
    const bar = {
      type: "NavigationBar",
      id: app.title,
      rect,
      children: [{ type: "StaticText", label: app.title, rect }],
    };
    const keys = { ...SCREEN, y: 700, height: 100 };
    const keyboard = app.focus &&
      platform !== "macOS" && {
        type: "Keyboard",
        rect: keys,
        children: [{ type: "Button", label: "Done", rect: keys }],
      };
    const children = [{ type: "Other", rect: SCREEN, children: [bar, ...views] }, modal, keyboard].filter(Boolean);
    return {
      type: "Application",
      label: "Shop",
      rect: { x: 0, y: 0, width: 0, height: 0 },
      children: [{ type: "Window (Main)", rect: SCREEN, children }],
    };
  }

  /**
   * Sources/XCRSControlKit/XCRSControlKit.swift: `parseLine` and `XCRSControlKitAccessibilityNode`. D's unquoted
   * values and depths are from Tests/XCRSControlKitTests/XCRSControlKitTests.swift.
   */
  function dump() {
    // The parser looks for "Focused", and XCTest calls a field with the keyboard "Keyboard Focused".
    const focus = tv ? focused()?.id : undefined;
    const encode = (view, level) => {
      const hasFocus = focus !== undefined && view.id === focus;
      const placeholderValue = view.type.endsWith("Field") ? view.label : undefined;
      // A button's title is an element too.
      const title = view.type === "Button" ? [{ type: "StaticText", label: view.label, rect: view.rect }] : [];
      return {
        type: view.type,
        label: placeholderValue ? undefined : view.label?.replaceAll("\n", "\\n"),
        name: view.id,
        rawIdentifier: view.id,
        value:
          (quotesValues || revision === "D") && !view.valueLost
            ? debugValue(view.value || placeholderValue)
            : undefined,
        placeholderValue,
        rect: view.rect,
        depth: revision.startsWith("A") && level > 0 ? level + 1 : level,
        enabled: !view.disabled,
        ...(revision === "A0" ? { selected: hasFocus } : { selected: false, focused: hasFocus }),
        children: (view.children ?? title).map((child) => encode(child, level + 1)),
      };
    };
    const root = encode(tree(), 0);
    return revision === "A0"
      ? { ...root, children: all(root.children).map((node) => ({ ...node, children: [] })) }
      : root;
  }

  // `coordinate`
  const clamp = (value, most) => Math.max(0, Math.min(most - 1, value));
  const tap = ({ x, y }) => app.pressAt({ x: clamp(x, SCREEN.width), y: clamp(y, SCREEN.height) });
  // `dispatch`
  const handlers = {
    info: () => ({ port: state.port, runner: "XCRSControlKit", protocolVersion, methods }),
    capabilities: () => ({ platform, capabilities: ["accessibility", "appLifecycle", "screenshot", "swipe"], methods }),
    "dump.ui": dump,
    "apps.launch": () => void (app.running = true),
    "apps.terminate": () => void (app.running = false),
    screenshot: () => ({ png: screenshot(), target: "window" }),
    "io.tap": tap,
    "io.click": tap,
    "io.spatial.tap": tap,
    "io.swipe": ({ y1, y2 }) => app.scroll(y1 - y2),
    "io.scroll": ({ dy }) => app.scroll(-dy),
    "io.drag": () => void app.log.push("drag"),
    "io.key"({ key, modifiers }) {
      app.log.push([...modifiers, key].join("+"));
      state.selectedAll = app.log.at(-1) === "command+a";
    },
    "io.text"({ text }) {
      if (!text) misuse("Missing or invalid parameter: text");
      const view = focusable().find(({ id }) => id === app.focus);
      if (!view) misuse("Typing with no focus ends the runner.");
      app.type(view.label, text, state.selectedAll);
      state.selectedAll = false;
    },
    "io.button"({ button }) {
      if (
        !(tv ? /^(up|down|left|right|select|menu|playPause)$/ : /^home$/).test(button) ||
        !/iOS|tvOS/.test(platform)
      ) {
        misuse(`Unsupported button: ${button}`);
      }
      if (button === "select") return app.press(focused());
      app.log.push(button);
      if (button === "home") return void (app.running = false);
      const [axis, sign] = { up: ["y", -1], down: ["y", 1], left: ["x", -1], right: ["x", 1] }[button] ?? [];
      const ahead = focusable().filter(({ rect }) => (rect[axis] - focused().rect[axis]) * sign > 0);
      remote = (ahead.at(sign > 0 ? 0 : -1) ?? focused())?.id;
    },
    // `tapElement` asks XCTest itself, which knows the values that the dump loses.
    "ui.tap"({ element, type, index }) {
      const valueOf = ({ name }) => all([tree()]).find(({ id }) => id && id === name)?.value;
      const nodes = all(dump().children).filter((node) =>
        [node.label?.replaceAll("\\n", "\n"), node.name, node.value, valueOf(node)].includes(element.trim()),
      );
      const found = nodes.filter((node) => revision !== "D" || !type || node.type === type);
      const picked = revision === "D" ? index : undefined;
      if (found.length === 0) throw new Error(`No accessibility element matched: ${element}`);
      if (found.length > 1 && picked === undefined)
        throw new Error(`Multiple accessibility elements matched ${element}: ${found.length}`);
      const point = centre(found[picked ?? 0]);
      if (app.covered || !inside(SCREEN, point)) throw new Error(`Accessibility element is not hittable: ${element}`);
      app.pressAt(point);
    },
  };

  /** `handle`, with the messages of `RunnerError`. */
  function answer({ method, params, id }) {
    const name = method.replace("device.", "");
    state.requests.push(name);
    if (!methods.includes(method))
      return state.faults.push(method) && { error: { code: -32601, message: "Method not found" }, id };
    try {
      if (platforms[name]?.includes(platform) === false) misuse(`Unsupported interaction: ${name}`);
      if (!/^(info|capabilities|io.button)$/.test(name) && !params.bundleId)
        misuse("Missing or invalid parameter: bundleId");
      if (/^(dump|ui)\./.test(name) && !app.running) {
        throw new Error(
          `Application is not running${revision.startsWith("A") ? "" : " in the foreground"}: ${params.bundleId}`,
        );
      }
      return { result: handlers[name](params) ?? { success: true }, id };
    } catch (error) {
      return { error: { code: -32603, message: error.message }, id: null };
    }
  }

  const server = createServer(async (request, response) => {
    const call = await json(request).catch(() => undefined);
    if (!call) return;
    response.writeHead(200, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify({ jsonrpc: "2.0", ...answer(call) }));
  });
  return serve(server, "127.0.0.1", (port) => `controlkit://127.0.0.1:${port}/${BUNDLE}`, state);
}
