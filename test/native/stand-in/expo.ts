// The native side of Expo: the `expo` global that expo-modules-core installs, and its fetch module.
import { responseOf } from "./modules.ts";

/** expo-modules-core/common/cpp/EventEmitter.cpp */
class EventEmitter {
  listeners = new Map();
  addListener(event, listener) {
    this.listeners.set(event, [...(this.listeners.get(event) ?? []), listener]);
    return { remove: () => this.removeListener(event, listener) };
  }
  removeListener(event, listener) {
    this.listeners.set(event, this.listeners.get(event)?.filter((each) => each !== listener) ?? []);
  }
  removeAllListeners(event) {
    this.listeners.delete(event);
  }
  emit(event, ...args) {
    for (const listener of this.listeners.get(event) ?? []) listener(...args);
  }
}

/** expo/ios/Expo/Fetch/ExpoFetchModule.swift: `start` answers at the headers, and the body comes later. */
function fetchModule({ global, serve, guard }) {
  const states = new WeakMap();
  const inApp = (promise) => new global.Promise((resolve, reject) => promise.then(guard(resolve), guard(reject)));
  const bytesOf = async (response) => global.Uint8Array.from(Buffer.from(await states.get(response).body));

  class NativeResponse extends EventEmitter {
    get status() {
      return states.get(this)?.status ?? -1;
    }
    get url() {
      return states.get(this)?.url ?? "";
    }
    get _rawHeaders() {
      return states.get(this)?.headers ?? [];
    }
    text() {
      return inApp(Promise.resolve(states.get(this).body));
    }
    arrayBuffer() {
      return inApp(bytesOf(this).then(({ buffer }) => buffer));
    }
    startStreaming() {
      const deliver = (bytes) => {
        this.emit("didReceiveResponseData", bytes);
        this.emit("didComplete");
      };
      void bytesOf(this).then((bytes) => setImmediate(guard(deliver), bytes));
      return inApp(Promise.resolve(null));
    }
    cancelStreaming() {}
  }

  class NativeRequest extends EventEmitter {
    constructor(public response) {
      super();
    }
    start(url) {
      return inApp(serve(url).then((served) => void states.set(this.response, { url, ...responseOf(served) })));
    }
    cancel() {}
  }
  return { NativeResponse, NativeRequest };
}

export function createExpo(world) {
  const resolved = () => world.global.Promise.resolve();
  const modules = {
    ExpoFetchModule: fetchModule(world),
    ExpoAsset: {},
    ExpoKeepAwake: { activate: resolved, deactivate: resolved },
    ExponentConstants: { manifest: null, executionEnvironment: "bare" },
  };
  return { EventEmitter, SharedObject: EventEmitter, SharedRef: EventEmitter, NativeModule: EventEmitter, modules };
}
