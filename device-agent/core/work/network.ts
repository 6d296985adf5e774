import { clock, OURS } from "../../../src/clock/real.ts";
import type { Hooks } from "../hooks.ts";
import { BACKGROUND, type Cause, SHORT_MS } from "./cause.ts";
import type { Work, WorkOptions, WorkTracker } from "./tracker.ts";

type Scope = Partial<Pick<typeof globalThis, "fetch" | "Response" | "XMLHttpRequest" | "WebSocket">>;

/** The nominal length of a request or a message, for telling a loop from a short chain. */
export const EXCHANGE_MS = 100;

/** Sockets of the development server and the test runner. */
const TOOLING = /__vitest|vite-(hmr|ping)|webpack-hmr/;

/** Keeps the agent's own socket out of the app's work. */
export function ignoreSocket(socket: object): void {
  // A mark, so that a second agent in the page knows it too.
  Object.assign(socket, { [OURS]: true });
}

/** A URL for a person: no credentials, query or fragment, and no origin, whose port varies. */
export function describeUrl(url: string): string {
  if (/^(data|blob):/i.test(url)) return url.slice(0, 5);
  return url.replace(/[?#;].*/s, "").replace(/^([a-z][\w+.-]*:)?\/\/[^/]*/i, "") || "/";
}

/** Opens work that waits on `url`, as background if the settings name it so. */
export function openRequest(tracker: WorkTracker, kind: string, url: string, options?: WorkOptions): Work {
  const base = (globalThis as { document?: { baseURI: string } }).document?.baseURI;
  const isNamed = (): boolean =>
    tracker.host.backgroundRequests.some((part) => url.includes(part) || absolute(url, base).includes(part));
  return tracker.open(`${kind} ${describeUrl(url)}`, {
    ms: EXCHANGE_MS,
    ...options,
    ...(isNamed() && { cause: BACKGROUND }),
    // The settings can arrive after the page has begun its requests.
    holds: () => !isNamed() && options?.holds?.() !== false,
  });
}

function absolute(url: string, base: string | undefined): string {
  try {
    return new URL(url, base).href;
  } catch {
    return url;
  }
}

/** Counts each call of these methods as work, until the promise that it returns is settled. */
export function trackPromises(
  tracker: WorkTracker,
  hooks: Hooks,
  owner: object | undefined,
  name: string,
  keys: string,
  options?: () => WorkOptions,
): void {
  for (const key of keys.split(" "))
    hooks.method(owner as Record<string, () => Promise<unknown>> | undefined, key, (proceed) => {
      const promise = proceed();
      return tracker.promised(tracker.open(name, options?.()), promise);
    });
}

/**
 * Follows a socket or a worker. What it says is background, unless the step has spoken to it.
 * The result is called for each message sent.
 */
export function converse(tracker: WorkTracker, peer: EventTarget, name: string): () => void {
  const asked: Work[] = [];
  let spoken: Cause = BACKGROUND;
  let pushedAt = -Infinity;
  const expire = (): number => {
    const now = clock.now();
    while ((asked[0]?.expires ?? now) < now) tracker.end(asked.shift());
    return now;
  };
  peer.addEventListener("message", (event) => {
    if (OURS in peer) return;
    const now = expire();
    // From a peer that also speaks unasked, no message is known to be the reply.
    const chatty = now - pushedAt < 2 * SHORT_MS;
    if (!asked[0]) pushedAt = now;
    const cause = asked[0]?.cause;
    if (!chatty) tracker.end(asked.shift());
    spoken = cause ?? (spoken.step === tracker.step ? tracker.follow(spoken, EXCHANGE_MS, name) : BACKGROUND);
    tracker.enter(spoken, event);
  });
  return () => {
    const now = expire();
    asked.push(tracker.open(`message to ${name}`, { ms: EXCHANGE_MS, expires: now + SHORT_MS }));
  };
}

function trackFetch(tracker: WorkTracker, hooks: Hooks, scope: Scope, holds: () => boolean): void {
  const names = new WeakMap<object, string>();
  // A mock answers when its test says so, which may be never.
  if (!(scope.fetch as { _isMockFunction?: boolean } | undefined)?._isMockFunction)
    hooks.method(scope, "fetch", (proceed, _, [input, init]) => {
      const promise = proceed();
      const request = input as Partial<Request> | undefined;
      const method = String(init?.method ?? request?.method ?? "GET").toUpperCase();
      const work = openRequest(tracker, `request ${method}`, String(request?.url ?? (input as string)), { holds });
      const named = promise?.then?.((response) => {
        names.set(Object(response) as object, work.name);
        return response;
      });
      return tracker.promised(work, named ?? promise);
    });
  for (const key of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"] as const)
    hooks.method(scope.Response?.prototype as Record<typeof key, () => Promise<unknown>>, key, (proceed, response) => {
      const promise = proceed();
      return tracker.promised(tracker.open(names.get(response) ?? "response body", { holds }), promise);
    });
}

function trackXhr(tracker: WorkTracker, hooks: Hooks, scope: Scope, holds: () => boolean): void {
  const states = new WeakMap<object, { method?: string; url?: string; work?: Work }>();
  const watch = (xhr: XMLHttpRequest): NonNullable<ReturnType<typeof states.get>> => {
    const known = states.get(xhr);
    if (known) return known;
    const state: { work?: Work } = {};
    states.set(xhr, state);
    for (const type of ["readystatechange", "progress", "load", "error", "timeout", "loadend"])
      xhr.addEventListener(type, (event) => {
        const { work } = state;
        if (!work) return;
        // A handler may already have opened it again, for the next request.
        if (xhr.readyState === 4 || xhr.readyState === 0) tracker.end(work);
        if (xhr.readyState > 1) tracker.enter(work.cause, event);
      });
    return state;
  };
  const prototype = scope.XMLHttpRequest?.prototype;
  // Listeners are called in order, and ours must come before the app's.
  hooks.construct<[], XMLHttpRequest, "XMLHttpRequest">(scope, "XMLHttpRequest", (proceed) => {
    const xhr = proceed();
    watch(xhr);
    return xhr;
  });
  hooks.after(prototype, "open", (xhr, [method, url]) => {
    const state = watch(xhr);
    tracker.end(state.work);
    Object.assign(state, { method: String(method).toUpperCase(), url: String(url), work: undefined });
  });
  // The events of an abort are the doing of whoever asks for it.
  hooks.method(prototype, "abort", (proceed, xhr) => {
    const state = watch(xhr);
    tracker.end(state.work);
    state.work = undefined;
    proceed();
  });
  hooks.after(prototype, "send", (xhr) => {
    const state = watch(xhr);
    if (xhr.readyState !== 4)
      state.work = openRequest(tracker, `request ${state.method ?? "GET"}`, state.url ?? "", { holds });
  });
}

function trackSockets(tracker: WorkTracker, hooks: Hooks, scope: Scope): void {
  const sends = new WeakMap<object, () => void>();
  const watch = (socket: WebSocket): (() => void) => {
    const send = sends.get(socket) ?? converse(tracker, socket, `socket ${describeUrl(socket.url)}`);
    sends.set(socket, send);
    return send;
  };
  const prototype = scope.WebSocket?.prototype;
  hooks.construct<[string], WebSocket, "WebSocket">(scope, "WebSocket", (proceed, args) => {
    const socket = proceed();
    if (tracker.muted || TOOLING.test(args.join())) return socket;
    const counted = (): boolean => !(OURS in socket);
    const work = openRequest(tracker, "socket", socket.url, { expires: clock.now() + 4 * SHORT_MS, holds: counted });
    for (const type of ["open", "close"])
      socket.addEventListener(type, (event) => {
        if (counted()) tracker.enter(tracker.works.has(work) ? work.cause : BACKGROUND, event);
        tracker.end(work);
      });
    watch(socket);
    return socket;
  });
  hooks.after(prototype, "send", (socket) => {
    const named = tracker.host.backgroundRequests.some((part) => socket.url.includes(part));
    if (!(OURS in socket) && !named && !TOOLING.test(socket.url + socket.protocol)) watch(socket)();
  });
}

/** Tracks the requests and sockets of one global scope. `alive` is false once it has gone. */
export function trackNetwork(tracker: WorkTracker, hooks: Hooks, scope: object, alive = (): boolean => true): void {
  trackFetch(tracker, hooks, scope, alive);
  trackXhr(tracker, hooks, scope, alive);
  trackSockets(tracker, hooks, scope);
}
