// Tracks what the app sends outside: requests, and messages to sockets and other peers.
import { clock, OURS } from "../../../src/clock/real.ts";
import type { Hooks } from "../hooks.ts";
import { EXCHANGE_MS, LOST_MS } from "../time/limits.ts";
import { BACKGROUND } from "./cause.ts";
import { type Conversation, converse, expectGreeting } from "./conversation.ts";
import { audible, reportError } from "./errors.ts";
import type { WorkTracker } from "./tracker.ts";
import type { Work, WorkOptions } from "./work.ts";

type Scope = Partial<Pick<typeof globalThis, "fetch" | "Response" | "XMLHttpRequest" | "WebSocket" | "EventSource">>;

/** Matches the sockets of the development server and the test runner, which are no part of the app. */
const TOOLING = /__vitest|vite-(hmr|ping)|webpack-hmr/;

/** React Native asks Metro for the stack of each warning. That is no sign that the app talks to a server. */
const SYMBOLICATION = /\/symbolicate$/;

/** Keeps the agent's own socket out of the app's work. */
export function ignoreSocket(socket: object): void {
  // The socket itself is marked, so that a second agent in the page ignores it too.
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
    holds: () => (options?.pushes || !isNamed()) && options?.holds?.() !== false,
  });
}

/** Opens work for an HTTP request of the app's script. */
export function openHttpRequest(tracker: WorkTracker, method: string, url: string, holds: () => boolean): Work {
  const work = openRequest(tracker, `request ${method}`, url, { holds, isRequest: true });
  if (SYMBOLICATION.test(url)) return work;
  // Node has opened a socket by the next task, unless a mock is answering.
  if (tracker.isOffline) clock.post(() => tracker.isOffline?.() || tracker.noteContact(work.cause));
  else if (!/^(data|blob):/i.test(url)) tracker.noteContact(work.cause);
  return work;
}

/** Reports a request that got no answer (status 0), or an answer that says that it failed. */
export function reportFailure(tracker: WorkTracker, { name, cause }: Work, status: number): void {
  if ((status > 0 && status < 400) || SYMBOLICATION.test(name)) return;
  reportError(tracker, "request", `${name.replace("request ", "")}: ${status || "failed"}`, cause);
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

function trackFetch(tracker: WorkTracker, hooks: Hooks, scope: Scope, holds: () => boolean): void {
  const names = new WeakMap<object, string>();
  const hookedBodies = new WeakSet<object>([Object.prototype]);
  const trackBodies = (prototype: object | null | undefined): void => {
    if (!prototype || hookedBodies.has(prototype)) return;
    hookedBodies.add(prototype);
    for (const key of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"] as const)
      hooks.method(prototype as Record<typeof key, () => Promise<unknown>>, key, (proceed, response) => {
        const promise = key === "json" ? proceed().catch((error) => Promise.reject(audible(error))) : proceed();
        return tracker.promised(
          tracker.open(names.get(response) ?? "response body", { holds, isRequest: true }),
          promise,
        );
      });
  };
  trackBodies(scope.Response?.prototype);
  // A mock answers when its test says so, which may be never.
  if (!(scope.fetch as { _isMockFunction?: boolean } | undefined)?._isMockFunction)
    hooks.method(scope, "fetch", (proceed, _, [input, init]) => {
      const promise = proceed();
      const request = input as Partial<Request> | undefined;
      const method = String(init?.method ?? request?.method ?? "GET").toUpperCase();
      const work = openHttpRequest(tracker, method, String(request?.url ?? (input as string)), holds);
      const named = promise?.then?.(
        (response) => {
          names.set(Object(response) as object, work.name);
          // Expo's fetch and some polyfills give a response of a class of their own.
          if (typeof response?.text === "function" && !(scope.Response && response instanceof scope.Response))
            trackBodies(Object.getPrototypeOf(response) as object | null);
          // An opaque response has no status.
          if (response?.status) reportFailure(tracker, work, response.status);
          return response;
        },
        (error: unknown) => {
          if (!(init?.signal ?? request?.signal)?.aborted) reportFailure(tracker, work, 0);
          throw error;
        },
      );
      return tracker.promised(work, named ?? promise);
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
        if (type === "load" ? xhr.status > 0 : type === "error" || type === "timeout")
          reportFailure(tracker, work, xhr.status);
        if (xhr.readyState > 1) tracker.enter(work.cause, event);
      });
    return state;
  };
  const prototype = scope.XMLHttpRequest?.prototype;
  // Listeners are called in order, so ours are added before the app can add any.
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
  // An abort sends its events at once, and they belong to the code that asked for it, not to the request.
  hooks.method(prototype, "abort", (proceed, xhr) => {
    const state = watch(xhr);
    tracker.end(state.work);
    state.work = undefined;
    proceed();
  });
  hooks.after(prototype, "send", (xhr) => {
    const state = watch(xhr);
    if (xhr.readyState !== 4) state.work = openHttpRequest(tracker, state.method ?? "GET", state.url ?? "", holds);
  });
}

function trackSockets(tracker: WorkTracker, hooks: Hooks, scope: Scope, alive: () => boolean): void {
  const conversations = new WeakMap<object, Conversation>();
  const watch = (socket: WebSocket): Conversation => {
    let conversation = conversations.get(socket);
    if (!conversation) {
      conversation = converse(tracker, socket, `socket ${describeUrl(socket.url)}`, alive);
      conversations.set(socket, conversation);
      socket.addEventListener("close", () => conversation?.close());
    }
    return conversation;
  };
  const prototype = scope.WebSocket?.prototype;
  hooks.construct<[string], WebSocket, "WebSocket">(scope, "WebSocket", (proceed, args) => {
    const socket = proceed();
    if (tracker.muted || TOOLING.test(args.join())) return socket;
    const counted = (): boolean => !(OURS in socket);
    const work = openRequest(tracker, "socket", socket.url, { expires: clock.now() + LOST_MS, holds: counted });
    for (const type of ["open", "close"])
      socket.addEventListener(type, (event) => {
        if (counted()) tracker.enter(tracker.works.has(work) ? work.cause : BACKGROUND, event);
        tracker.end(work);
      });
    watch(socket);
    expectGreeting(tracker, socket, "message close", () => alive() && counted());
    return socket;
  });
  hooks.after(prototype, "send", (socket, [data]) => {
    const isNamed = tracker.host.backgroundRequests.some((part) => socket.url.includes(part));
    if (OURS in socket || isNamed || TOOLING.test(socket.url + socket.protocol)) return;
    watch(socket).sent(data);
    tracker.noteContact(tracker.current());
  });
}

/** An event stream's messages are background, but a step that opens one and proves only absences follows it. */
function trackEventStreams(tracker: WorkTracker, hooks: Hooks, scope: Scope, alive: () => boolean): void {
  const streams = new WeakMap<object, Work>();
  hooks.construct<[string], EventSource, "EventSource">(scope, "EventSource", (proceed, [url]) => {
    const source = proceed();
    if (TOOLING.test(String(url))) return source;
    const holds = (): boolean => alive() && source.readyState !== source.CLOSED;
    const work = openRequest(tracker, "messages from", String(url), { pushes: true, holds });
    streams.set(source, work);
    expectGreeting(tracker, source, "message error", holds);
    source.addEventListener("error", () => holds() || tracker.end(work));
    return source;
  });
  hooks.after(scope.EventSource?.prototype, "close", (source) => tracker.end(streams.get(source)));
}

/** Tracks the requests and sockets of one global scope. `alive` is false once it has gone. */
export function trackNetwork(tracker: WorkTracker, hooks: Hooks, scope: object, alive = (): boolean => true): void {
  trackFetch(tracker, hooks, scope, alive);
  trackXhr(tracker, hooks, scope, alive);
  trackSockets(tracker, hooks, scope, alive);
  trackEventStreams(tracker, hooks, scope, alive);
}
