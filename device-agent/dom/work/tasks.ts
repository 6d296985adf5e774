import { clock } from "../../../src/clock/real.ts";
import { BACKGROUND, type Cause, SHORT_MS } from "../../core/work/cause.ts";
import { converse, EXCHANGE_MS, trackPromises } from "../../core/work/network.ts";
import type { Work, WorkOptions } from "../../core/work/tracker.ts";
import { type WatchedDocument, until } from "./watched-document.ts";

interface Scheduler {
  postTask(run: () => unknown, options?: { delay?: number }): Promise<unknown>;
}

/** For each worker, what to call when a message is sent to it. */
type Sends = WeakMap<object, () => void>;

export const CRYPTO = "decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign verify";

const WASM = "compile compileStreaming instantiate instantiateStreaming";

/** Events that the page's own streams and endless animations send. */
const STREAMED = /^(animationiteration|timeupdate|storage)$/;

/** Posts on ports that are older than the agent, so whose other end is unknown. */
const blind = new Set<Work>();

/** The cause of the event that is being dispatched, for listeners that none of ours precedes. */
export function causeOfEvent({ window, origins }: WatchedDocument): Cause | undefined {
  const event = window.event;
  const target = event?.target;
  if (!event || !target) return undefined;
  if (STREAMED.test(event.type) || target instanceof window.EventSource) return BACKGROUND;
  if (target instanceof window.MessagePort) return [...blind][0]?.cause;
  // An element's origin is that of its load or its animation, and says nothing of a click on it.
  if (target instanceof window.Node && !/^(load|error|animation|transition)/.test(event.type)) return undefined;
  return origins.get((target as IDBRequest).transaction ?? target) ?? origins.get(target);
}

/** Message channels, as schedulers use them for tasks and libraries for talking to workers. */
function trackPorts({ tracker, hooks, window }: WatchedDocument, sends: Sends): void {
  const posted = new WeakMap<MessagePort, Work[]>();
  hooks.construct<[], MessageChannel, "MessageChannel">(window, "MessageChannel", (proceed) => {
    const channel = proceed();
    const { port1, port2 } = channel;
    for (const [port, peer] of [[port1, port2] as const, [port2, port1] as const]) {
      posted.set(port, []);
      port.addEventListener("message", (event) => {
        // If the other end has gone to a worker, this is the reply to what this end sent.
        const work = posted.get(peer)?.shift() ?? posted.get(port)?.shift();
        tracker.end(work);
        tracker.enter(work?.cause ?? BACKGROUND, event, true);
      });
    }
    return channel;
  });
  hooks.after(window.MessagePort?.prototype, "postMessage", (port) => {
    if (sends.has(port)) return sends.get(port)?.();
    const queue = posted.get(port);
    const now = clock.now();
    const work = tracker.open("task", { shared: true, expires: now + SHORT_MS });
    if (queue) {
      // A port that is only ever written to.
      if (queue.push(work) > 1000) tracker.end(queue.shift());
      return;
    }
    blind.add(work);
    void clock
      .yieldTask()
      .then(clock.yieldTask)
      .then(() => {
        blind.delete(work);
        tracker.end(work);
      });
  });
}

function trackWorkers(page: WatchedDocument, sends: Sends): void {
  const { tracker, hooks, window } = page;
  const watch = (worker: Worker | MessagePort): (() => void) => {
    const send = sends.get(worker) ?? converse(tracker, worker, "worker");
    sends.set(worker, send);
    return send;
  };
  const prototype = window.Worker?.prototype;
  hooks.construct<[string], Worker, "Worker">(window, "Worker", (proceed) => {
    const worker = proceed();
    watch(worker);
    return worker;
  });
  hooks.after(prototype, "postMessage", (worker) => watch(worker)());
  hooks.construct<[string], SharedWorker, "SharedWorker">(window, "SharedWorker", (proceed) => {
    const worker = proceed();
    watch(worker.port);
    return worker;
  });
  hooks.after(window.ServiceWorker?.prototype, "postMessage", () => {
    const work = tracker.open("message to worker", { ms: EXCHANGE_MS, expires: clock.now() + SHORT_MS });
    window.navigator.serviceWorker.addEventListener("message", () => tracker.end(work), { once: true });
  });
}

/** Storage, files and the like: quick work that ends in an event or a promise. */
function trackServices(page: WatchedDocument): void {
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
  hooks.method(window.HTMLCanvasElement.prototype, "toBlob", (proceed, _, [callback, ...rest]) => {
    if (typeof callback !== "function") return proceed();
    proceed([(blob) => tracker.run(work, () => callback(blob)), ...rest]);
    const work = open("image");
  });

  for (const [name, keys] of [
    ["Blob", "arrayBuffer bytes text"],
    ["SubtleCrypto", CRYPTO],
    ["CacheStorage", "delete keys match open"],
    ["Cache", "add addAll delete keys match put"],
    ["Clipboard", "write writeText"],
    ["CookieStore", "delete get getAll set"],
    ["FileSystemDirectoryHandle", "getDirectoryHandle getFileHandle removeEntry"],
    ["FileSystemFileHandle", "createWritable getFile"],
    ["FontFace", "load"],
    ["HTMLImageElement", "decode"],
    ["Permissions", "query"],
    ["StorageManager", "estimate getDirectory"],
    ["Scheduler", "yield"],
  ] as const)
    trackPromises(tracker, hooks, Reflect.get(window, name)?.prototype, name, keys, () => ({ holds }));
  trackPromises(tracker, hooks, window, "image", "createImageBitmap");
  trackPromises(tracker, hooks, page.document.fonts, "font", "load", () => ({ holds }));
  trackPromises(tracker, hooks, window.WebAssembly, "WebAssembly", WASM, () => ({ holds }));

  // These may never answer: a stream goes on, a lock is kept, a person is asked. They count while they are brisk.
  const briskly = (): WorkOptions => ({ ms: EXCHANGE_MS / 2, expires: clock.now() + SHORT_MS });
  for (const [name, keys] of [
    ["Clipboard", "read readText"],
    ["FileSystemWritableFileStream", "close write"],
    ["LockManager", "request"],
    ["ReadableStream", "pipeTo"],
    ["ReadableStreamDefaultReader", "read"],
  ] as const)
    trackPromises(tracker, hooks, Reflect.get(window, name)?.prototype, name, keys, briskly);
  const chunks = (new window.ReadableStream() as { values?(): object }).values?.();
  trackPromises(tracker, hooks, chunks && Object.getPrototypeOf(chunks), "ReadableStream", "next", briskly);
}

/** The browser's ways to run code in a later task, other than timers. */
export function trackTasks(page: WatchedDocument): void {
  const { tracker, hooks, window } = page;
  const sends: Sends = new WeakMap();
  trackPorts(page, sends);
  trackWorkers(page, sends);
  trackServices(page);
  // A long one is nearly always the limit on a request, which is waited for itself.
  hooks.after(window.AbortSignal, "timeout", (_, [ms], signal) => {
    if (ms > SHORT_MS) return;
    const due = clock.now() + ms;
    const options = { ms: Math.max(ms, 4), due, expires: due + SHORT_MS, holds: page.alive };
    until(page, tracker.open(`timer of ${ms} ms`, options), signal, "abort");
  });
  const scheduler = Reflect.get(window, "Scheduler")?.prototype as Scheduler | undefined;
  hooks.method(scheduler, "postTask", (proceed, _, [callback, options]) => {
    const ms = options?.delay ?? 0;
    const work = tracker.open("task", { ms, due: clock.now() + ms, long: ms > SHORT_MS, holds: page.alive });
    return tracker.promised(work, proceed([() => tracker.run(work, callback), options]));
  });
}
