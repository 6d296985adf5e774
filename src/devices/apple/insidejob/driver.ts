// Each action goes as a one-step plan. The server's evidence becomes patches, and our reducer judges them.
import { actionOf, predicatesIn } from "../../../runtime/task/input.ts";
import type { Capability } from "../../../protocol/input.ts";
import { type Hello, PROTOCOL_VERSION } from "../../../protocol/messages.ts";
import type { Item, Sample, Rect } from "../capture.ts";
import {
  type Dialling,
  type Driver,
  type Endpoint,
  expects,
  type Outcome,
  type Search,
  type TreeContext,
  type ActionContext,
} from "../driver.ts";
import { ElementNotReady, StepRefused, Unreachable } from "../errors.ts";
import { Connection, TOKEN_ADVICE } from "./connection.ts";
import { actionPlan, type Aim, AT_ONCE, lowerInput, lowerPredicate, UNTIL_TIMEOUT, waitPlan } from "./lower.ts";
import { Observer, requireComplete } from "./observer.ts";
import * as schema from "./schema.ts";
import type { Source } from "./schema.ts";
import { resolve, targetFor } from "./targets.ts";
import { readInterface } from "./tree.ts";

const capabilities: readonly Capability[] = [
  ...(["activate", "increment", "decrement", "typeText", "customAction", "rotor", "edit", "reveal"] as const),
  ...(["tap", "longPress", "swipe", "drag", "scroll", "scrollToEdge", "dismiss", "dismissKeyboard"] as const),
  ...(["magicTap", "setPasteboard", "getPasteboard", "takeScreenshot", "notifications", "focus"] as const),
];

/**
 * The part of a step's time that is kept back for the server's reply, which is large when it holds a failure's
 * screenshot.
 */
const REPLY_MS = 1000;
/** A shorter wait could run out before its first capture. */
const SHORTEST_WAIT_MS = 50;

/** An app can lower the server's limit on timeouts to this, with BUTTONHEIST_MAX_WAIT_TIMEOUT. */
const LONGEST_WAIT_MS = 30_000;

function resultOf({ payload }: schema.Result): string | undefined {
  if (typeof payload !== "object") return payload;
  const { textRange, foundElement } = payload;
  return textRange?.text ?? foundElement?.semantics.assertable.label ?? textRange?.rangeDescription;
}

function refusalOf({ outcome, message }: schema.Result): StepRefused {
  // After a failed action the server still waits for the expectation, and then reports only the timeout.
  if (outcome.failureKind === "timeout") return new StepRefused(`TheInsideJob could not perform the action in time.`);
  const kind = outcome.failureKind === "elementNotFound" ? "elementNotFound" : "unsupported";
  return new StepRefused(`TheInsideJob could not do it: ${message ?? outcome.failureKind}`, kind);
}

class InsideJob implements Driver<Source> {
  readonly hello: Hello;
  readonly paceMs = 200;
  readonly watchMs = 500;
  private readonly observer: Observer;

  constructor(
    private readonly connection: Connection,
    name: string,
  ) {
    this.observer = new Observer(connection);
    this.hello = { protocol: PROTOCOL_VERSION, platform: "iOS", name, capabilities, relayed: true };
  }

  async observe(ms: number): Promise<Sample<Source>[]> {
    const plan = ms > 0 ? waitPlan(UNTIL_TIMEOUT, Math.max(ms, SHORTEST_WAIT_MS)) : waitPlan(AT_ONCE, 1000);
    const { evidence, failure } = await this.connection.request("heistPlan", plan, schema.waitResult);
    const observation = requireComplete((evidence?.expectation ?? evidence)?.observation, failure?.observed);
    return [...(await this.observer.before(observation)), ...this.observer.after(observation)];
  }

  async act(action: ActionContext<Source>): Promise<Outcome> {
    const { input, intent } = action;
    if (input.kind === "getPasteboard") {
      const result = await this.connection.request("getPasteboard", undefined, schema.actionResult);
      if (result.outcome.kind !== "success") throw refusalOf(result);
      return { result: resultOf(result) ?? "" };
    }
    if (action.subject()?.source.inViewport === false) await this.reveal(action);
    this.dropSearchResults(action);
    if (input.kind === "reveal" && !expects(intent, "never")) return {};

    await this.connection.ready();
    const aim = this.aim(action);
    const lowered = lowerInput(input, aim);
    const whole = expects(intent, "never");
    if (whole && lowered.live) throw new StepRefused(`TheInsideJob can't prove \`never\` over ${input.kind}.`);
    const windows = predicatesIn(intent.predicate).map((part) => (part.type === "never" ? (part.for ?? 0) * 1000 : 0));
    const available = Math.max(action.left() - REPLY_MS, action.left() / 2, ...windows);
    const ms = whole ? available : Math.min(available, LONGEST_WAIT_MS);
    action.commit();
    if (lowered.live) {
      const result = await this.connection.request("runtimeAction", lowered.command, schema.actionResult);
      return this.conclude(action, aim, result, result.evidence.observation.observationEvidence, false);
    }
    const plan = actionPlan(lowered, aim, lowerPredicate(intent.predicate), ms);
    const { type, evidence, failure } = await this.connection.request("heistPlan", plan, schema.stepResult);
    if (type === "warning") throw new ElementNotReady();
    if (!evidence?.result) throw new StepRefused(`TheInsideJob could not do it: ${failure?.observed}`);
    // The server's verdict on the expectation is not ours: it only tells us that the action ran.
    const ran = failure?.category === "expectation" && evidence.result.outcome.failureKind === "timeout";
    const outcome = await this.conclude(action, aim, evidence.result, evidence.expectationEvidence?.observation, ran);
    return { ...outcome, whole };
  }

  /** The server scrolls through its lists itself, and sends all that it found. */
  search(context: TreeContext<Source>): Search {
    const next: Search["next"] = async () => {
      const rendered = context.tree.exposed();
      if (!rendered.some(({ semantics }) => semantics.scrollable)) return { rows: [], end: "complete" };
      const whole = await this.connection.request("requestInterface", {}, schema.wholeInterface);
      this.observer.withRemembered = true;
      await context.look("scroll");
      const kept = new Set(context.tree.exposed().map(({ id }) => id));
      const found = readInterface(whole, {
        boundary: false,
        title: this.observer.reading?.title,
        withRemembered: true,
      });
      const end = whole.diagnostics?.discovery?.state === "limited" ? "bounded" : "complete";
      // Rows that the server goes on reporting are in the tree already, and must not count twice.
      if (found.elements.length <= this.elements.length) return { rows: [], end };
      this.observer.reading = found;
      context.show([{ capture: found }], "scroll");
      return { rows: found.elements.map(({ id }) => id).filter((id) => !kept.has(id)), end };
    };
    return { next, restore: () => context.look("scroll") };
  }

  dropSearchResults(context: TreeContext<Source>): void {
    context.show(this.observer.forgetRemembered(), "scroll");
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

  private get elements(): readonly Item<Source>[] {
    return this.observer.reading?.elements ?? [];
  }

  private aim(action: ActionContext<Source>): Aim {
    const [subject, onto] = [action.subject(), action.onto()];
    if (!subject?.source.element) return { subject, onto };
    if (!this.elements.includes(subject)) throw new ElementNotReady();
    const written = action.intent.command && actionOf(action.intent.command).target;
    const byPlace = JSON.stringify(written ?? {}).includes('"ordinal":');
    return { subject, onto, ...targetFor(subject, this.elements, byPlace) };
  }

  /**
   * Scrolls to an off-screen element in a request of its own. The server would otherwise scroll during the action,
   * and the rows that came into view would count as the action's effect.
   */
  private async reveal(action: ActionContext<Source>): Promise<void> {
    const { command } = lowerInput({ kind: "reveal" }, this.aim(action));
    action.left();
    const result = await this.connection.request("runtimeAction", command, schema.actionResult);
    if (result.outcome.kind !== "success") throw refusalOf(result);
    await action.look("scroll");
  }

  private async conclude(
    action: ActionContext<Source>,
    { subject, target }: Aim,
    result: schema.Result,
    evidence: schema.Evidence | undefined,
    ran: boolean,
  ): Promise<Outcome> {
    if (result.outcome.kind !== "success" && !ran) throw refusalOf(result);
    if (evidence) action.show(await this.observer.before(evidence));
    action.begin();
    if (!evidence) return { result: resultOf(result) };
    const taken = resolve(
      target,
      this.elements.filter(({ source }) => source.inViewport),
    );
    action.show(this.observer.after(requireComplete(evidence)));
    const told = result.evidence.subjectEvidence?.element.semantics.assertable;
    const shifted = taken.length > 0 && taken.every(({ id }) => id !== subject?.id);
    const renamed = told && (told.label || undefined) !== subject?.semantics.label;
    if (target && (shifted || renamed)) {
      const reason = "The interface changed as the action went out, and TheInsideJob acted on another element.";
      throw new StepRefused(reason, "elementNotFound");
    }
    const still = evidence.events.at(-1)?.noChange !== undefined;
    return { still, ...(action.input.kind === "rotor" && { result: resultOf(result) }) };
  }
}

export async function openInsideJob(endpoint: Endpoint, dialling: Dialling): Promise<Driver<Source>> {
  if (!dialling.token?.trim()) throw new Unreachable("auth.failed", "TheInsideJob needs a token.", TOKEN_ADVICE);
  const connection = new Connection(endpoint, dialling.token);
  return new InsideJob(connection, await connection.open(dialling));
}
