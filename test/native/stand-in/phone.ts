import { readFileSync } from "node:fs";
import vm from "node:vm";
import { createExpo } from "./expo.ts";
import { createFabric } from "./fabric.ts";
import { createModules } from "./modules.ts";

const scripts = new Map();

/**
 * Runs a Metro bundle in a JavaScript world of its own, over the stand-in for the native side.
 * `forward` maps the addresses that the app may dial to servers of the test's.
 */
export function startPhone(
  bundle,
  { platform, minor, hermes = true, expo = false, forward = {}, serve = async () => "" },
) {
  const global = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const closers = [];
  const timers = new Map();
  const calls = [];
  const logs = [];
  let open = true;
  let lastTimer = 0;

  const guard =
    (run) =>
    (...args) => {
      try {
        if (open) return run(...args);
      } catch (error) {
        global.ErrorUtils.reportFatalError(error);
      }
    };
  const timer =
    (start) =>
    (run, ms, ...args) => {
      const id = ++lastTimer;
      const fire = () => {
        if (start === setTimeout) timers.delete(id);
        guard(run)(...args);
      };
      timers.set(id, start(fire, ms));
      return id;
    };
  const cancel = (id) => {
    clearTimeout(timers.get(id));
    timers.delete(id);
  };
  const after = timer(setTimeout);
  const post = (run) => void setImmediate(guard(run));
  const emit = guard((name, payload) => global.__rctDeviceEventEmitter.emit(name, payload));

  /** React's scheduler is native too: each task runs by itself, and may return the rest of its work. */
  function schedule(run, task = { cancelled: false }) {
    post(() => {
      const rest = !task.cancelled && run(false);
      if (typeof rest === "function") schedule(rest, task);
    });
    return task;
  }

  const fabric = createFabric({ post, after, emit });
  const onClose = (close) => closers.push(close);
  Object.assign(global, {
    global,
    window: global,
    RN$Bridgeless: true,
    RN$UnifiedNativeModuleProxy: true,
    RN$registerCallableModule() {},
    __nativeComponentRegistry__hasComponent: () => true,
    // With this, React Native keeps the engine's own promises, as it does on Hermes.
    HermesInternal: hermes ? { hasPromise: () => true } : undefined,
    nativeLoggingHook: (text, level) => logs.push({ text, level }),
    nativeFabricUIManager: fabric.manager,
    nativeModuleProxy: createModules({
      global,
      platform,
      minor,
      fabric,
      calls,
      forward,
      serve,
      guard,
      post,
      after,
      emit,
      onClose,
    }),
    nativeRuntimeScheduler: {
      unstable_ImmediatePriority: 1,
      unstable_UserBlockingPriority: 2,
      unstable_NormalPriority: 3,
      unstable_LowPriority: 4,
      unstable_IdlePriority: 5,
      unstable_scheduleCallback: (_priority, run) => schedule(run),
      unstable_cancelCallback: (task) => (task.cancelled = true),
      unstable_getCurrentPriorityLevel: () => 3,
      unstable_shouldYield: () => false,
      unstable_requestPaint() {},
      unstable_now: () => performance.now(),
    },
    setTimeout: after,
    setInterval: timer(setInterval),
    clearTimeout: cancel,
    clearInterval: cancel,
    requestAnimationFrame: (run) => after(() => run(performance.now()), 16),
    cancelAnimationFrame: cancel,
  });
  // Expo's Babel preset would write the platform into the bundle. Hermes has the text codecs.
  if (expo)
    Object.assign(global, {
      expo: createExpo({ global, serve, guard }),
      process: { env: { EXPO_OS: platform } },
      TextEncoder,
      TextDecoder,
      atob,
    });
  delete global.console;

  if (!scripts.has(bundle)) scripts.set(bundle, new vm.Script(readFileSync(bundle, "utf8"), { filename: bundle }));
  scripts.get(bundle).runInContext(global);

  return {
    global,
    fabric,
    /** Calls to native modules that do nothing here. */
    calls,
    logs,
    /** Shows a registered app, as the native side does at launch. */
    run: (name) => global.RN$AppRegistry.runApplication(name, { rootTag: 1, initialProps: {}, fabric: true }),
    close() {
      open = false;
      for (const id of timers.keys()) cancel(id);
      for (const close of closers) close();
    },
  };
}
