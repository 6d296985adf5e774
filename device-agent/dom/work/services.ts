// Tracks the browser's services, such as storage and files: quick work that ends in an event or a promise.
import { clock } from "../../../src/clock/real.ts";
import { EXCHANGE_MS, OWN_TIMER_MS, REPLY_MS } from "../../core/time/limits.ts";
import { trackPromises } from "../../core/work/network.ts";
import type { Work, WorkOptions } from "../../core/work/work.ts";
import { bringIdlePeriods, until, type WatchedDocument } from "./watched-document.ts";

interface Scheduler {
  postTask(run: () => unknown, options?: { delay?: number }): Promise<unknown>;
}

export const CRYPTO = "decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign verify";

const WASM = "compile compileStreaming instantiate instantiateStreaming";

/** Methods whose promises are sure to be settled, by the name of their class. */
const ANSWERING = {
  BaseAudioContext: "decodeAudioData",
  Blob: "arrayBuffer bytes text",
  SubtleCrypto: CRYPTO,
  CacheStorage: "delete has keys match open",
  Cache: "add addAll delete keys match matchAll put",
  Clipboard: "write writeText",
  ClipboardItem: "getType",
  CookieStore: "delete get getAll set",
  FileSystemDirectoryHandle: "getDirectoryHandle getFileHandle removeEntry",
  FileSystemFileHandle: "createWritable getFile",
  FontFace: "load",
  HTMLImageElement: "decode",
  IDBFactory: "databases",
  Permissions: "query",
  StorageManager: "estimate getDirectory persisted",
  Scheduler: "yield",
  Worklet: "addModule",
};

/** Methods that may never answer, because a stream goes on, media never loads, a lock is kept or a person is asked. */
const MAY_NOT_ANSWER = {
  AudioContext: "close resume suspend",
  Clipboard: "read readText",
  CredentialsContainer: "create get",
  Document: "exitFullscreen",
  Element: "requestFullscreen",
  FileSystemWritableFileStream: "close write",
  HTMLMediaElement: "play",
  LockManager: "request",
  MediaDevices: "enumerateDevices getUserMedia",
  OfflineAudioContext: "startRendering",
  ReadableStream: "pipeTo",
  ReadableStreamDefaultReader: "read",
  ServiceWorkerRegistration: "unregister update",
  StorageManager: "persist",
};

/** Chromium encodes a canvas in its idle periods, and without them takes 6.7 s. */
function trackEncoding(page: WatchedDocument): void {
  const { tracker, hooks, window, alive: holds } = page;
  const open = (): Work => {
    const work = tracker.open("image", { holds });
    bringIdlePeriods(page, work);
    return work;
  };
  hooks.method(window.HTMLCanvasElement.prototype, "toBlob", (proceed, _, [callback, ...rest]) => {
    if (typeof callback !== "function") return proceed();
    proceed([(blob) => tracker.run(work, () => callback(blob)), ...rest]);
    const work = open();
  });
  hooks.method(window.OffscreenCanvas?.prototype, "convertToBlob", (proceed) => {
    const promise = proceed();
    return tracker.promised(open(), promise);
  });
}

export function trackServices(page: WatchedDocument): void {
  const { tracker, hooks, window, alive: holds } = page;
  const open = (name: string): Work => tracker.open(name, { holds });
  for (const key of ["open", "deleteDatabase"] as const)
    hooks.after(window.IDBFactory?.prototype, key, (_, __, request) =>
      until(page, open("IndexedDB"), request, "success error blocked"),
    );
  hooks.after(window.IDBDatabase?.prototype, "transaction", (_, __, transaction) =>
    until(page, open("IndexedDB"), transaction, "complete abort"),
  );
  for (const key of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"] as const)
    hooks.after(window.FileReader?.prototype, key, (reader) => until(page, open("file read"), reader, "loadend"));
  trackEncoding(page);

  const prototypeOf = (name: string): object | undefined =>
    (window as unknown as Record<string, { prototype?: object } | undefined>)[name]?.prototype;
  const surely = (): WorkOptions => ({ holds });
  for (const [name, keys] of Object.entries(ANSWERING))
    trackPromises(tracker, hooks, prototypeOf(name), name, keys, surely);
  trackPromises(tracker, hooks, window, "image", "createImageBitmap");
  trackPromises(tracker, hooks, page.document.fonts, "font", "load", surely);
  trackPromises(tracker, hooks, window.WebAssembly, "WebAssembly", WASM, surely);

  const perhaps = (): WorkOptions => ({ ms: EXCHANGE_MS / 2, answerBy: clock.now() + REPLY_MS, holds });
  for (const [name, keys] of Object.entries(MAY_NOT_ANSWER))
    trackPromises(tracker, hooks, prototypeOf(name), name, keys, perhaps);
  const chunks = (new window.ReadableStream() as { values?(): object }).values?.();
  trackPromises(tracker, hooks, chunks && Object.getPrototypeOf(chunks), "ReadableStream", "next", perhaps);
  trackPromises(tracker, hooks, window.Notification, "Notification", "requestPermission", perhaps);
  hooks.method(window.Geolocation?.prototype, "getCurrentPosition", (proceed, _, [found, failed, options]) => {
    if (typeof found !== "function") return proceed();
    proceed([(at) => tracker.run(work, () => found(at)), (error) => tracker.run(work, () => failed?.(error)), options]);
    const work = tracker.open("Geolocation", perhaps());
  });

  // A posted task has a priority and a signal that only the browser can honour, so its delay runs in real time.
  hooks.method(prototypeOf("Scheduler") as Scheduler | undefined, "postTask", (proceed, _, [callback, options]) => {
    const ms = options?.delay ?? 0;
    const work = tracker.open("task", { ms, long: ms > OWN_TIMER_MS, holds });
    return tracker.promised(work, proceed([() => tracker.run(work, callback), options]));
  });
}
