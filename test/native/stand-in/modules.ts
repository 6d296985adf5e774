import { WebSocket } from "ws";

const absent = /Blob|ReactDevTools|Observer.*Cxx|ViewTransition|RedBox|^EX|Expo|Unimodule/;

/** React Native's own WebSocket on real sockets. Only a forwarded address is ever dialled. */
function webSockets({ platform, emit, post, forward, onClose }) {
  const sockets = new Map();
  onClose(() => sockets.forEach((socket) => socket.terminate()));
  return {
    connect(url, protocols, _options, id) {
      const { host, pathname, search } = new URL(url);
      if (!forward[host]) return post(() => emit("websocketFailed", { id, message: `No route to ${host}` }));
      // As through `adb reverse`: the headers name the address that the app dialled.
      const headers = { host, ...(platform === "android" && { origin: `http://${host}` }) };
      const socket = new WebSocket(`ws://${forward[host]}${pathname}${search}`, protocols ?? [], { headers });
      sockets.set(id, socket);
      socket.on("open", () => emit("websocketOpen", { id, protocol: socket.protocol }));
      socket.on("message", (data) => emit("websocketMessage", { id, type: "text", data: String(data) }));
      socket.on("close", (code, reason) => emit("websocketClosed", { id, code, reason: String(reason) }));
      socket.on("error", ({ message }) => emit("websocketFailed", { id, message }));
    },
    send: (text, id) => sockets.get(id)?.send(text),
    close: (code, reason, id) => sockets.get(id)?.close(code, reason),
  };
}

/** `serve(url)` gives a response's text, or its `status` and a promise of its `body`. */
export const responseOf = (served) =>
  typeof served === "string" ? { status: 200, body: served } : { status: 200, ...served };

/** Requests never leave the process. */
function networking({ platform, emit, serve }) {
  let last = 0;
  async function answer(id, url, responseType) {
    const { status, body } = responseOf(await serve(url));
    const text = await body;
    emit("didReceiveNetworkResponse", [id, status, {}, url]);
    emit("didReceiveNetworkData", [id, responseType === "base64" ? Buffer.from(text).toString("base64") : text]);
    emit("didCompleteNetworkResponse", [id, null, false]);
  }
  return {
    sendRequest(...args) {
      if (platform === "android") return void answer(args[2], args[1], args[5]);
      args[1](++last);
      void answer(last, args[0].url, args[0].responseType);
    },
  };
}

/** Native-driven animations, of which JavaScript hears only the end. */
function animations({ after }) {
  const running = new Map();
  function end(id, result) {
    running.get(id)?.(result);
    running.delete(id);
  }
  return {
    queueAndExecuteBatchedOperations: undefined,
    startAnimatingNode(id, _tag, { frames = [], iterations, toValue }, done) {
      running.set(id, done);
      if (iterations !== -1) after(() => end(id, { finished: true, value: toValue }), (frames.length * 1000) / 60);
    },
    stopAnimation: (id) => end(id, { finished: false }),
  };
}

/** The `nativeModuleProxy`. A method that isn't written here only records its call in `calls`. */
export function createModules(world) {
  const { fabric, calls } = world;
  const constants = (values) => ({ getConstants: () => values });
  const written = {
    DeviceInfo: constants({ Dimensions: { window: fabric.screen, screen: fabric.screen } }),
    PlatformConstants: constants({
      reactNativeVersion: { major: 0, minor: world.minor ?? 89, patch: 1 },
      osVersion: "18.0",
      Version: 35,
      isTesting: false,
    }),
    SourceCode: constants({ scriptURL: "http://metro.test:8081/index.bundle" }),
    RNCSafeAreaContext: constants({
      initialWindowMetrics: {
        frame: { x: 0, y: 0, ...fabric.screen },
        insets: { top: 0, right: 0, bottom: 0, left: 0 },
      },
    }),
    SettingsManager: constants({ settings: {} }),
    NativeMicrotasksCxx: { queueMicrotask: (run) => queueMicrotask(world.guard(run)) },
    NativePerformanceCxx: { now: () => performance.now(), timeOrigin: () => performance.timeOrigin },
    NativeDOMCxx: fabric.dom,
    NativeAnimatedModule: animations(world),
    NativeAnimatedTurboModule: animations(world),
    WebSocketModule: webSockets(world),
    Networking: networking(world),
    // RCTTurboModule.mm and JavaTurboModule.cpp make a promise with the global constructor and a host function named "fn".
    Storage: {
      read: (ms) =>
        new world.global.Promise(
          new Proxy(function fn(resolve, _reject) {
            world.after(resolve, ms);
          }, {}),
        ),
      readWithCallback: (ms, done) => void world.after(done, ms),
    },
  };
  const moduleOf = (module) =>
    new Proxy(
      { ...constants({}), ...written[module] },
      {
        get: (methods, method) =>
          method in methods ? methods[method] : (...args) => void calls.push({ module, method, args }),
      },
    );
  return new Proxy({}, { get: (_, name) => (absent.test(String(name)) ? null : moduleOf(name)) });
}
