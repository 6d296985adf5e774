// Follows the app's exchange of messages with a peer: a socket, a worker or a channel. Nothing says which
// message from a peer is the reply to which, so they are paired by their ids, or else by their order.
import { clock, OURS } from "../../../src/clock/real.ts";
import { EXCHANGE_MS, MOST_LISTED, OWN_TIMER_MS, REPLY_MS } from "../time/limits.ts";
import { BACKGROUND, type Cause } from "./cause.ts";
import { type Envelope, envelopeOf } from "./message-ids.ts";
import type { WorkTracker } from "./tracker.ts";
import type { Work, WorkOptions } from "./work.ts";

export interface Conversation {
  /** Call for each message that the app sends. */
  sent(data: unknown, options?: WorkOptions): void;
  /** Call when the peer has gone. */
  close(): void;
}

interface Unanswered {
  readonly work: Work;
  readonly id?: string;
}

/**
 * A peer that has just been started often speaks first, to say that it is ready, and the app may be timing that. No
 * step waits for such a greeting, but time is real until it comes, or until no timer of the step's could still be due.
 */
export function expectGreeting(tracker: WorkTracker, peer: EventTarget, types: string, holds: () => boolean): void {
  const expires = clock.now() + OWN_TIMER_MS;
  const work = tracker.open("a peer's first message", { cause: BACKGROUND, expires, holds });
  for (const type of types.split(" ")) peer.addEventListener(type, () => tracker.end(work), { once: true });
}

/** What the peer sends is background, unless the step has spoken to it. `isOpen` says whether it can still send anything. */
export function converse(tracker: WorkTracker, peer: EventTarget, name: string, isOpen?: () => boolean): Conversation {
  const holds = (): boolean => !(OURS in peer) && isOpen?.() !== false;
  const line = tracker.open(`messages from ${name}`, { pushes: true, holds });
  let unanswered: Unanswered[] = [];
  /** The ids of the peer's own calls, which the app has yet to answer. */
  const calls = new Set<string>();
  /** The latest link of the step's exchange with the peer. */
  let spoken: Cause = BACKGROUND;
  let pushedAt = -Infinity;
  let repliesById = false;
  /** So far, the peer has sent one message for each of the app's, so their order says which answers which. */
  let isOneForOne = true;

  const forget = (isOver: (message: Unanswered, index: number) => boolean): void => {
    const over = new Set(unanswered.filter(isOver));
    unanswered = unanswered.filter((message) => !over.has(message));
    for (const { work } of over) tracker.end(work);
  };
  /**
   * A message with no id that is past its time must not be paired with the reply to a later one. If the step sent it,
   * its work stays open and keeps time real, unless the peer has just sent what `mayBeAnswer`.
   */
  const forgetLapsed = (mayBeAnswer: boolean): void => {
    const isAwaited = ({ work, id }: Unanswered): boolean =>
      tracker.works.has(work) && ((work.answerBy ?? 0) >= clock.now() || (!!id && repliesById));
    unanswered = unanswered.filter((message) => {
      if (isAwaited(message)) return true;
      isOneForOne = false;
      if (mayBeAnswer || !isSteps(message.work.cause) || !tracker.active) tracker.end(message.work);
      return false;
    });
  };
  const isSteps = (cause: Cause): boolean => cause.step === tracker.step;

  /** The cause of a message that comes after the step has spoken to the peer, and answers nothing that we know of. */
  const continued = (): Cause => (isSteps(spoken) ? (spoken = tracker.follow(spoken, EXCHANGE_MS, name)) : BACKGROUND);

  /**
   * The oldest unanswered message is the background's, but it may be one that gets no reply, such as an
   * acknowledgement. If the step has spoken too, what comes is waited for as the step's, though it proves nothing.
   */
  function doubtful(oldest: Cause): Cause {
    const cause = unanswered.find(({ work }) => isSteps(work.cause))?.work.cause ?? continued();
    return isSteps(cause) ? { ...cause, uncertainty: "unknown" } : oldest;
  }

  /** Ends the wait for the message that this one answers, and returns the cause of this one. */
  function pair({ id, isCall }: Envelope): Cause {
    if (isCall && id && calls.size < MOST_LISTED) calls.add(id);
    const index = id && !isCall ? unanswered.findIndex((message) => message.id === id) : -1;
    const answered = unanswered[index];
    if (answered) {
      repliesById = true;
      // The peer takes messages in order, so it has dealt with the earlier ones that ask for no reply.
      forget((message, place) => place === index || (place < index && !message.id));
      return answered.work.cause;
    }
    // From a peer that also speaks unasked, no message is known to be the reply.
    const isChatty = clock.now() - pushedAt < 2 * REPLY_MS;
    forgetLapsed(!isChatty);
    const [oldest] = unanswered;
    if (!oldest) {
      pushedAt = clock.now();
      isOneForOne = false;
      return continued();
    }
    if (!isChatty && !(oldest.id && repliesById)) forget((message) => message === oldest);
    const { cause } = oldest.work;
    return isOneForOne || tracker.isOwn(cause) ? cause : doubtful(cause);
  }

  peer.addEventListener("message", (event) => {
    if (OURS in peer) return;
    const cause = pair(envelopeOf((event as MessageEvent).data));
    if (isSteps(cause)) spoken = cause;
    tracker.enter(cause, event);
    if (tracker.isOwn(cause)) tracker.stir();
  });

  return {
    sent(data, options) {
      const { id, isCall } = envelopeOf(data);
      if (id && !isCall && calls.delete(id)) return;
      forgetLapsed(false);
      const answerBy = clock.now() + REPLY_MS;
      const work = tracker.open(`message to ${name}`, { ms: EXCHANGE_MS, answerBy, holds, ...options });
      unanswered.push({ work, id });
      if (isSteps(work.cause)) line.cause = spoken = work.cause;
    },
    close() {
      tracker.end(line);
      forget(() => true);
    },
  };
}
