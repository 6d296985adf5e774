// Tracks the app's messages to what runs beside it: ports, workers, channels and other windows.
import { clock } from "../../../src/clock/real.ts";
import type { Hooks } from "../../core/hooks.ts";
import { LOAD_MS, REPLY_MS } from "../../core/time/limits.ts";
import { BACKGROUND, type Cause } from "../../core/work/cause.ts";
import { type Conversation, converse, expectGreeting } from "../../core/work/conversation.ts";
import { trackPromises } from "../../core/work/network.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import type { Work } from "../../core/work/work.ts";
import type { WatchedDocument } from "./watched-document.ts";

type Conversations = WeakMap<object, Conversation>;

/** A port that is only ever written to keeps no more open tasks than this. */
const MOST_UNREAD = 1000;

/** Posts on ports that are older than the agent, so that their other end is unknown. */
const untracedPosts = new Set<Work>();

/** The likeliest cause of a message that arrives on a port that is older than the agent. */
export function causeOfUntracedPost(): Cause | undefined {
  return [...untracedPosts][0]?.cause;
}

/** Tracks message channels, which schedulers use for tasks, and libraries for talking to workers. */
function trackPorts({ tracker, hooks, window, alive }: WatchedDocument, conversations: Conversations): void {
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
  hooks.after(window.MessagePort?.prototype, "postMessage", (port, [data]) => {
    const conversation = conversations.get(port);
    if (conversation) return conversation.sent(data);
    const queue = posted.get(port);
    const work = tracker.open("task", { shared: true, answerBy: clock.now() + REPLY_MS, holds: alive });
    if (queue) {
      if (queue.push(work) > MOST_UNREAD) tracker.end(queue.shift());
      return;
    }
    // If the other end is in this page, the message has arrived two tasks from now.
    untracedPosts.add(work);
    void clock
      .yieldTask()
      .then(clock.yieldTask)
      .then(() => {
        untracedPosts.delete(work);
        tracker.end(work);
      });
  });
}

function trackWorkers({ tracker, hooks, window, alive }: WatchedDocument, conversations: Conversations): void {
  const watch = (peer: EventTarget, name = "worker"): Conversation => {
    const conversation = conversations.get(peer) ?? converse(tracker, peer, name, alive);
    conversations.set(peer, conversation);
    return conversation;
  };
  const prototype = window.Worker?.prototype;
  hooks.construct<[string], Worker, "Worker">(window, "Worker", (proceed) => {
    const worker = proceed();
    watch(worker);
    expectGreeting(tracker, worker, "message error", alive);
    return worker;
  });
  hooks.after(prototype, "postMessage", (worker, [data]) => watch(worker).sent(data));
  hooks.after(prototype, "terminate", (worker) => conversations.get(worker)?.close());
  hooks.construct<[string], SharedWorker, "SharedWorker">(window, "SharedWorker", (proceed) => {
    const worker = proceed();
    watch(worker.port, "shared worker");
    expectGreeting(tracker, worker.port, "message", alive);
    return worker;
  });
  hooks.after(window.MessagePort?.prototype, "close", (port) => conversations.get(port)?.close());
  hooks.after(window.ServiceWorker?.prototype, "postMessage", (_, [data]) =>
    watch(window.navigator.serviceWorker, "service worker").sent(data),
  );
}

/** An app that mounts once its service worker is ready, as those with a mock API do, is still starting until then. */
function trackServiceWorkerStart({ tracker, hooks, window, alive }: WatchedDocument): void {
  const container = window.ServiceWorkerContainer?.prototype;
  trackPromises(tracker, hooks, container, "service worker", "getRegistration getRegistrations", () => ({
    holds: alive,
  }));
  hooks.method(container, "register", (proceed) => {
    const registering = proceed();
    const options = { holds: alive, expires: clock.now() + LOAD_MS };
    return tracker.promised(tracker.open("service worker", options), registering).then((registration) => {
      const worker = registration?.installing;
      // `ready` is resolved as the first worker starts to activate. A later one may wait for ever for its turn.
      if (!worker || registration.active) return registration;
      const work = tracker.open("service worker", options);
      worker.addEventListener("statechange", (event) => {
        if (!tracker.works.has(work)) return;
        tracker.enter(work.cause, event);
        if (worker.state === "activated" || worker.state === "redundant") tracker.end(work);
      });
      return registration;
    });
  });
}

/** A broadcast is seldom answered, so only a step that proves an absence waits for a reply to one. */
export function trackBroadcasts(
  tracker: WorkTracker,
  hooks: Hooks,
  scope: typeof globalThis,
  alive?: () => boolean,
): void {
  const conversations: Conversations = new WeakMap();
  hooks.construct<[string], BroadcastChannel, "BroadcastChannel">(scope, "BroadcastChannel", (proceed) => {
    const channel = proceed();
    conversations.set(channel, converse(tracker, channel, "broadcast channel", alive));
    return channel;
  });
  const prototype = scope.BroadcastChannel?.prototype;
  hooks.after(prototype, "postMessage", (channel, [data]) =>
    conversations.get(channel)?.sent(data, { onlyForAbsence: true }),
  );
  hooks.after(prototype, "close", (channel) => conversations.get(channel)?.close());
}

/** Media and calls keep real time, and send events whenever they like. */
function trackMedia({ tracker, hooks, window, alive }: WatchedDocument): void {
  const playing = new WeakMap<HTMLMediaElement, Work>();
  const watch = (media: HTMLMediaElement): void => {
    tracker.end(playing.get(media));
    const work = tracker.open("media", { pushes: true, holds: () => alive() && !media.paused });
    playing.set(media, work);
    media.addEventListener("pause", () => media.paused && tracker.end(work), { once: true });
  };
  hooks.after(window.HTMLMediaElement.prototype, "play", watch);
  hooks.listen(window, "play", ({ target }) => target instanceof window.HTMLMediaElement && watch(target));
  hooks.construct<[], RTCPeerConnection, "RTCPeerConnection">(window, "RTCPeerConnection", (proceed) => {
    const connection = proceed();
    tracker.open("peer connection", { pushes: true, holds: () => alive() && connection.signalingState !== "closed" });
    return connection;
  });
}

export function trackPeers(page: WatchedDocument): void {
  const conversations: Conversations = new WeakMap();
  trackPorts(page, conversations);
  trackWorkers(page, conversations);
  trackServiceWorkerStart(page);
  trackBroadcasts(page.tracker, page.hooks, page.window, page.alive);
  trackMedia(page);
}
