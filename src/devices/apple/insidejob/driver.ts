// Each action goes as a one-step plan. The server's evidence becomes patches, and our reducer judges them.
import type { Intent } from "../../../runtime/link.ts";
import { predicatesIn } from "../../../runtime/task/input.ts";
import type { Capability } from "../../../tree/input.ts";
import { type Hello, PROTOCOL_VERSION } from "../../../tree/messages.ts";
import type { Item, Moment, Rect, Spoken } from "../capture.ts";
import type { Dialling, Driver, Endpoint, Outcome, Search, Stage, Turn } from "../driver.ts";
import { expects } from "../driver.ts";
import { decode, NotYet, Refusal, Unreachable } from "../errors.ts";
import { Connection, TOKEN_ADVICE } from "./connection.ts";
import { actionPlan, type Aim, AT_ONCE, lowerInput, lowerPredicate, UNTIL_TIMEOUT, waitPlan } from "./lower.ts";
import * as schema from "./schema.ts";
import { resolve, targetFor } from "./targets.ts";
import { readSnapshot, type Reading, type Source } from "./tree.ts";

const capabilities: readonly Capability[] = [
  ...(["activate", "increment", "decrement", "typeText", "customAction", "rotor", "edit", "reveal"] as const),
  ...(["tap", "longPress", "swipe", "drag", "scroll", "scrollToEdge", "dismiss", "dismissKeyboard"] as const),
  ...(["magicTap", "setPasteboard", "getPasteboard", "takeScreenshot", "notifications", "focus"] as const),
];

/** Left of a step's time for the server's reply, which on a miss includes a screenshot. */
const REPLY_MS = 1000;
/** A shorter wait could run out before its first capture. */
const SHORTEST_WAIT_MS = 50;
const KEPT_NOTIFICATIONS = 256;

function spokenOf({ text, element }: schema.Notification): Spoken {
  const { label, identifier } = element?.assertable ?? {};
  const speaker = { label: label ?? undefined, identifier: identifier ?? undefined };
  return { text: text ?? label ?? "", ...(element && { element: speaker }) };
}

function requireComplete(evidence: schema.Evidence | undefined, otherwise = "it sent none"): schema.Evidence {
  if (evidence?.coverage.complete) return evidence;
  const why = Object.keys(evidence?.coverage.incomplete?._0 ?? {}).join() || otherwise;
  throw new Refusal(`TheInsideJob's evidence is incomplete (${why}), so the step can't be proved.`);
}

function resultOf({ payload }: schema.Result): string | undefined {
  if (typeof payload !== "object") return payload;
  const { textRange, foundElement } = payload;
  return textRange?.text ?? foundElement?.semantics.assertable.label ?? textRange?.rangeDescription;
}

function refusalOf({ outcome, message }: schema.Result): Refusal {
  const kind = outcome.failureKind === "elementNotFound" ? "elementNotFound" : "unsupported";
  return new Refusal(`TheInsideJob could not do it: ${message ?? outcome.failureKind}`, kind);
}

class InsideJob implements Driver<Source> {
  readonly hello: Hello;
  readonly paceMs = 200;
  private reading: Reading | undefined;
  /** The notifications that have been reported, as JSON. */
  private heard: string[] = [];

  constructor(
    private readonly connection: Connection,
    name: string,
  ) {
    this.hello = { protocol: PROTOCOL_VERSION, platform: "iOS", name, capabilities };
  }

  unprovable(intent: Intent): string | undefined {
    if (expects(intent, "never") && !intent.command) {
      return "TheInsideJob observes one request at a time, so it can prove `never` only on a single action.";
    }
    const prioritised = predicatesIn(intent.predicate).some((part) => part.type === "notification" && part.priority);
    return prioritised ? "TheInsideJob doesn't report a notification's priority." : undefined;
  }

  async observe(ms: number): Promise<Moment<Source>[]> {
    const plan = ms > 0 ? waitPlan(UNTIL_TIMEOUT, Math.max(ms, SHORTEST_WAIT_MS)) : waitPlan(AT_ONCE, 1000);
    const { evidence, failure } = await this.connection.request("heistPlan", plan, schema.waitResult);
    const observation = requireComplete(evidence?.observation, failure?.observed);
    const missed = await this.missed(observation);
    return [{ spoken: missed }, ...this.before(observation), ...this.after(observation)];
  }

  async act(turn: Turn<Source>): Promise<Outcome> {
    const { input, intent } = turn;
    if (input.kind === "getPasteboard") {
      const result = await this.connection.request("getPasteboard", undefined, schema.actionResult);
      if (result.outcome.kind !== "success") throw refusalOf(result);
      return { result: resultOf(result) ?? "" };
    }
    // Anything said earlier must be on the record before the step's baseline.
    if (expects(intent, "notification")) await turn.look();
    const offscreen = turn.subject()?.source.element?.visibility === "offscreen";
    if (offscreen) await this.reveal(turn);
    if (input.kind === "reveal" && !expects(intent, "never")) return {};

    await this.connection.ready();
    const aim = this.aim(turn);
    const lowered = lowerInput(input, aim);
    const whole = expects(intent, "never");
    if (whole && lowered.live) throw new Refusal(`TheInsideJob can't prove \`never\` over ${input.kind}.`);
    const windows = predicatesIn(intent.predicate).map((part) => (part.type === "never" ? (part.for ?? 0) * 1000 : 0));
    const ms = Math.max(turn.left() - REPLY_MS, turn.left() / 2, ...windows);
    turn.commit();
    if (lowered.live) {
      const result = await this.connection.request("runtimeAction", lowered.command, schema.actionResult);
      return this.conclude(turn, aim, result, result.evidence.observation.observationEvidence, false);
    }
    const plan = actionPlan(lowered, lowerPredicate(intent.predicate), ms);
    const { evidence, failure } = await this.connection.request("heistPlan", plan, schema.stepResult);
    if (!evidence?.result) throw new Refusal(`TheInsideJob could not do it: ${failure?.observed}`);
    // The server's verdict on the expectation is not ours: it only tells us that the action ran.
    const ran = failure?.category === "expectation" && evidence.result.outcome.failureKind === "timeout";
    return { ...this.conclude(turn, aim, evidence.result, evidence.expectationEvidence?.observation, ran), whole };
  }

  /** The server scrolls through its lists itself, and sends all that it found. */
  search(stage: Stage<Source>): Search {
    const next: Search["next"] = async () => {
      const rendered = stage.tree.exposed();
      if (!rendered.some(({ semantics }) => semantics.scrollable)) return { rows: [], end: "complete" };
      const whole = await this.connection.request("requestInterface", {}, schema.wholeInterface);
      await stage.look("scroll");
      const kept = new Set(stage.tree.exposed().map(({ id }) => id));
      const found = this.read({ interface: whole, context: {} }, false, false);
      const end = whole.diagnostics?.discovery?.state === "limited" ? "bounded" : "complete";
      // Rows that the server goes on reporting are in the tree already, and must not count twice.
      if (found.elements.length <= (this.reading?.elements.length ?? 0)) return { rows: [], end };
      this.reading = found;
      stage.show([{ capture: found }], "scroll");
      return { rows: found.elements.map(({ id }) => id).filter((id) => !kept.has(id)), end };
    };
    return { next, restore: () => stage.look("scroll") };
  }

  readonly screenshot = async (): Promise<{ png: Buffer; area: Rect }> => {
    const { pngData, width, height } = await this.connection.request("requestScreen", undefined, schema.screen);
    return { png: Buffer.from(pngData, "base64"), area: { x: 0, y: 0, width, height } };
  };

  onLost(listener: (error: Error) => void): void {
    this.connection.onLost = listener;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private aim(turn: Turn<Source>): Aim {
    const [subject, elements] = [turn.subject(), this.reading?.elements ?? []];
    if (!subject?.source.element) return { subject, onto: turn.onto() };
    if (!elements.includes(subject)) throw new NotYet();
    return { subject, target: targetFor(subject, elements), onto: turn.onto() };
  }

  /** The server would scroll within the action, where it would read as the action's effect. */
  private async reveal(turn: Turn<Source>): Promise<void> {
    const { command } = lowerInput({ kind: "reveal" }, this.aim(turn));
    turn.left();
    const result = await this.connection.request("runtimeAction", command, schema.actionResult);
    if (result.outcome.kind !== "success") throw refusalOf(result);
    await turn.look("scroll");
  }

  private conclude(
    turn: Turn<Source>,
    { subject, target }: Aim,
    result: schema.Result,
    evidence: schema.Evidence | undefined,
    ran: boolean,
  ): Outcome {
    if (result.outcome.kind !== "success" && !ran) throw refusalOf(result);
    if (evidence) turn.show(this.before(evidence));
    turn.begin();
    if (!evidence) return { result: resultOf(result) };
    const taken = resolve(target, this.reading?.elements ?? []);
    turn.show(this.after(requireComplete(evidence)));
    const told = result.evidence.subjectEvidence?.element.semantics.assertable;
    const other = (item: Item): boolean => item.id !== subject?.id;
    if (
      target &&
      ((taken.length > 0 && taken.every(other)) || (told && (told.label || undefined) !== subject?.semantics.label))
    ) {
      const reason = "The interface changed as the action went out, and TheInsideJob acted on another element.";
      throw new Refusal(reason, "elementNotFound");
    }
    return turn.input.kind === "rotor" ? { result: resultOf(result) } : {};
  }

  private read(snapshot: schema.Snapshot, boundary = false, keep = true): Reading {
    const reading = readSnapshot(snapshot, boundary, this.reading?.title);
    if (keep) this.reading = reading;
    return reading;
  }

  private before({ baseline }: schema.Evidence): Moment<Source>[] {
    return baseline ? [{ capture: this.read(decode(schema.snapshot, baseline, this.connection.name)) }] : [];
  }

  /** A capture's notifications come before its tree. A boundary's blank tree is no state of the app. */
  private after({ baseline, events, current }: schema.Evidence): Moment<Source>[] {
    const moments: Moment<Source>[] = [];
    let spoken: Spoken[] = [];
    let boundary = false;
    events.forEach(({ notification, screenChanged, elementsChanged }, index) => {
      if (notification) {
        spoken.push(spokenOf(notification._0));
        this.heard = [...this.heard.slice(-KEPT_NOTIFICATIONS), JSON.stringify(notification._0)];
      } else if (screenChanged) boundary = true;
      else if (!events[index + 1]?.screenChanged || elementsChanged?._0.interface.tree.length !== 0) {
        moments.push({ capture: elementsChanged && this.read(elementsChanged._0, boundary), spoken });
        spoken = [];
        boundary &&= !elementsChanged;
      }
    });
    const repeats = !current || (baseline && events.at(-1)?.noChange && !boundary);
    const capture = repeats ? undefined : this.read(decode(schema.snapshot, current, this.connection.name), boundary);
    return [...moments, { capture, spoken }];
  }

  /** What is said between two requests is in neither's evidence, and only the server's own list has it. */
  private async missed({ events }: schema.Evidence): Promise<Spoken[]> {
    const all = await this.connection.request("getNotifications", undefined, schema.notifications);
    const accounted = [
      ...this.heard,
      ...events.flatMap((e) => (e.notification ? JSON.stringify(e.notification._0) : [])),
    ];
    const missed = all.filter((each) => {
      const index = accounted.indexOf(JSON.stringify(each));
      return index < 0 || !accounted.splice(index, 1);
    });
    this.heard.push(...missed.map((each) => JSON.stringify(each)));
    return missed.map(spokenOf);
  }
}

export async function openInsideJob(endpoint: Endpoint, dialling: Dialling): Promise<Driver<Source>> {
  if (!dialling.token?.trim()) throw new Unreachable("auth.failed", "TheInsideJob needs a token.", TOKEN_ADVICE);
  const connection = new Connection(endpoint, dialling.token);
  return new InsideJob(connection, await connection.open(dialling));
}
