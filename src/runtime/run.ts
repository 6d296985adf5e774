// The loop around the reducer: it turns reports and time into events, and decisions into requests.
import type { Step } from "../plan/model.ts";
import type { Ask, Report, Request } from "../protocol/messages.ts";
import type { Device } from "./device.ts";
import { tenths } from "./flow/record.ts";
import { HistoryThinner } from "./history-thinner.ts";
import { IdleTime } from "./idle-time.ts";
import type { Intent, Lost } from "./link.ts";
import type { Delta } from "./mirror.ts";
import type { HistoryEvent, Job, Receipt, StepReceipt } from "./receipt.ts";
import { type Decision, initialState, receiptOf, reduce } from "./reducer.ts";
import { RunSecrets } from "./secrets/run-secrets.ts";
import { printString } from "../plan/print.ts";
import { trackedBy } from "./tracked.ts";

/** Events, plus the nodes in their patches, that one run's history may hold. */
export const MAX_HISTORY = 5_000_000;

export interface Clock {
  readonly now: () => number;
  readonly after: (ms: number, run: () => void) => () => void;
}

/** What an interceptor uses to carry out one request. */
export interface RunChannel {
  /** Adds an event to the run's history. */
  record(event: Untimed<HistoryEvent>): void;
  /** Sends a request whose replies answer the run's. */
  send(ask: Ask): void;
}

/** Stands between a run and its device, to carry out requests in another way. Keyboard mode is one. */
export interface Interceptor {
  /** Is offered every request, each of which cancels the one before. It returns false to leave one to the device. */
  take(request: Request, channel: RunChannel, intent: Intent): boolean;
  stop(): void;
}

export interface RunContext {
  readonly clock: Clock;
  readonly interceptor?: Interceptor;
  readonly signal?: AbortSignal;
  /** Nobody will see this run's receipt, so the app's errors are left for the next one. */
  readonly leavesErrors?: boolean;
  /** Called as each step starts. `title` gives its source with secrets masked. */
  readonly onStep?: (
    step: Step,
    path: string,
    title: () => string,
  ) => ((status: StepReceipt["status"]) => void) | undefined;
}

type Untimed<Event> = Event extends unknown ? Omit<Event, "at"> : never;

function abortOf(signal: AbortSignal): Untimed<HistoryEvent> {
  const cause: unknown = signal.reason;
  const { name = "", message = String(cause) } = (typeof cause === "object" && cause ? cause : {}) as Partial<Error>;
  const kind = /timeout|timed out/i.test(`${name} ${message}`) ? "timedOut" : "explicitFailure";
  return { type: "abort", kind, reason: `The run was stopped: ${message}` };
}

/** Adds the options of the run that the agent has to know of. Frames can be measured only in real time. */
function withJobOptions(ask: Ask, { measure, realTime }: Job): Ask {
  if ((ask.type !== "act" && ask.type !== "settle") || !(measure ?? realTime)) return ask;
  return { ...ask, realTime: true, ...(measure && ask.type === "act" && { measure }) };
}

function drive(
  device: Device,
  job: Job,
  { clock, signal, onStep, interceptor, leavesErrors }: RunContext,
): Promise<Receipt> {
  return new Promise((resolve, reject) => {
    const tracked = trackedBy([job.plan, job.args]);
    device.track(tracked);
    const started = clock.now();
    const history = { baseline: device.mirror.snapshot(), events: [] as HistoryEvent[] };
    const thinner = new HistoryThinner(history.events);
    const runSecrets = new RunSecrets(job, device.secrets, device.mirror);
    const endings: ReturnType<NonNullable<RunContext["onStep"]>>[] = [];
    /** Maps the device's request ids to the run's own, which are the same on every replay. */
    const ids = new Map<number, number>();
    const idleTime = new IdleTime(job, device.mirror);
    let skippedMs = 0;
    /** The run's time is the app's, so deadlines pass as they would have if nothing had been skipped. */
    const elapsed = (): number => clock.now() - started + skippedMs;
    let state = initialState(job);
    let alarm: { readonly at: number; readonly cancel: () => void } | undefined;
    let weight = 0;
    let over = false;

    const finish = (): void => {
      over = true;
      alarm?.cancel();
      interceptor?.stop();
      unsubscribe();
      // The errors that came during the run are in its history.
      if (!leavesErrors) device.takeNewErrors();
      signal?.removeEventListener("abort", abort);
      device.send({ type: "rest" });
    };

    const ring = (): void => {
      alarm?.cancel();
      alarm = undefined;
      feed({ type: "alarm" });
    };

    const setAlarm = (at: number, now: number): void => {
      alarm?.cancel();
      alarm = { at, cancel: clock.after(Math.min(Math.ceil(at - now), 2 ** 31 - 1), ring) };
    };

    const onSkipped = (ms: number): void => {
      skippedMs += ms;
      if (alarm && alarm.at <= elapsed()) ring();
      else if (alarm) setAlarm(alarm.at, elapsed());
    };

    const onIdle = (id: number | undefined): void => {
      const permit = state.task && idleTime.permit(state.task, elapsed());
      if (permit) device.send(permit, {}, (next) => id !== undefined && ids.set(next, id));
    };

    const carryOut = (decision: Decision, now: number): void => {
      for (const mark of decision.marks) {
        if (mark.kind === "end") endings.pop()?.(mark.status);
        else endings.push(onStep?.(mark.step, mark.path, () => runSecrets.title(mark.source)));
      }
      if (decision.kind === "complete") {
        finish();
        return resolve(runSecrets.receipt(receiptOf(job, decision.run, history)));
      }
      if (signal?.aborted) return abort();
      if (device.lost !== undefined) return feed({ type: "lost", reason: device.lost });
      // An alarm that comes too soon is harmless, so one that is already set is kept.
      if (!alarm || decision.until < alarm.at) setAlarm(decision.until, now);
      if (decision.kind !== "perform") {
        const watch = state.task && idleTime.watch(state.task, now);
        return watch && device.send(watch);
      }
      const { request, intent } = decision;
      const send = (ask: Ask): void => {
        if (over) return;
        device.send(idleTime.sending(withJobOptions(ask, job), elapsed()), intent, (id) => ids.set(id, request.id));
      };
      runSecrets.sending(request);
      if (!interceptor?.take(request, { record: feed, send }, intent)) send(request);
    };

    const feed = (untimed: Untimed<HistoryEvent>, delta?: Delta): void => {
      if (over) return;
      try {
        const event = { ...untimed, at: history.events.length === 0 ? 0 : tenths(elapsed()) };
        history.events.push(event);
        const [next, decision] = reduce(state, { event, mirror: device.mirror, delta });
        thinner.reduced(delta, state, next);
        state = next;
        carryOut(decision, event.at);
      } catch (error) {
        if (!over) finish();
        reject(error instanceof Error ? error : new Error(String(error)));
      }
    };

    const onReport = (report: Report | Lost, delta?: Delta): void => {
      if (report.type === "gesture") return;
      if (report.type === "invalidSelector") {
        const reason = `${printString(report.selector)} is not a CSS selector that this ${job.platform} device accepts.`;
        if (tracked.selectors.includes(report.selector)) feed({ type: "abort", kind: "unsupported", reason });
        return;
      }
      const id = "id" in report ? ids.get(report.id) : undefined;
      if (report.type === "skipped") return onSkipped(report.ms);
      if (report.type === "settled" && report.idle) return onIdle(id);
      if (!("id" in report)) feed(report, delta);
      else if (id !== undefined) feed({ ...report, id });
      weight += 1 + (report.type === "patch" ? (report.put?.length ?? 0) : 0);
      if (weight > MAX_HISTORY) {
        feed({
          type: "abort",
          kind: "timedOut",
          reason: `The run's history passed its limit of ${MAX_HISTORY} changes.`,
        });
      }
    };

    const abort = (): void => signal && feed(abortOf(signal));
    const unsubscribe = device.subscribe(onReport);
    signal?.addEventListener("abort", abort);
    const errors = leavesErrors ? [] : device.takeNewErrors();
    feed({ type: "start", ...(errors.length > 0 && { errors }) });
  });
}

/** Runs a job once the device is free. A failed run resolves too, to its receipt. */
export function run(device: Device, job: Job, context: RunContext): Promise<Receipt> {
  return device.exclusive(() => drive(device, job, context));
}
