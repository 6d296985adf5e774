// How TheInsideJob 0.6.36 captures, acts and observes. Files are named as they are under
// ButtonHeist/Sources in RoyalPineapple/TheButtonHeist.
import { setTimeout as delay } from "node:timers/promises";
import { SCREEN } from "./app.ts";
import { encodeInterface, fold, heistElement, matching, withViewport } from "./insidejob-interface.ts";

const timestamp = () => Date.now() / 1000 - 978307200;

export class Brains {
  history = [];
  pasteboard = "";
  coverage = { complete: {} };
  /** The rows that the last discovery found in the table, as they were then. */
  discovered = [];
  /** Runs as a plan with an action arrives. */
  beforeAction = () => {};

  constructor(public app) {}

  /** TheInsideJob/TheVault/InterfaceTree.swift: `updatingViewport` keeps what a discovery found off screen. */
  roots() {
    const { views, modal } = this.app.screen();
    if (modal) return [modal];
    const remembered = (view) => ({
      ...view,
      remembered: true,
      rect: SCREEN,
      children: view.children?.map(remembered),
    });
    const nameOf = (row) => row.label ?? row.children.map(nameOf).join();
    const withDiscovered = (table) => {
      const rendered = new Map(table.children.map((row) => [nameOf(row), row]));
      this.discovered = this.discovered.filter((row) => !row.wasRendered || rendered.has(nameOf(row)));
      for (const row of this.discovered) row.wasRendered = rendered.has(nameOf(row));
      const known = this.discovered.map((row) => rendered.get(nameOf(row)) ?? remembered(row));
      return { ...table, children: [...new Set([...known, ...table.children])] };
    };
    const header = { type: "Header", label: this.app.title, rect: { ...SCREEN, height: 80 } };
    return withViewport([header, ...views.map((view) => (view.type === "Table" ? withDiscovered(view) : view))]);
  }

  /** TheInsideJob/TheBrains/Navigation+Explore.swift: scrolls through every list, and back. */
  explore() {
    const table = this.app.render(this.app).find((view) => view?.type === "Table");
    this.discovered = table?.children.map((row) => ({ ...row })) ?? [];
    if (table) this.app.scroll(0);
  }

  /** TheInsideJob/TheBrains/TheBrains.swift: `observeInterface`. */
  discover() {
    this.explore();
    this.capture();
    return {
      ...this.last.snapshot.interface,
      diagnostics: { discovery: { state: this.limited ? "limited" : "complete" } },
    };
  }

  /** TheInsideJob/TheVault/TheVault+State.swift: `commitObservation`. Events as in TheScore/Core/Observation.swift. */
  capture() {
    const { app, last } = this;
    const tree = encodeInterface(this.roots());
    const focus = app.screen().reachable.find(({ id }) => id && id === app.focus);
    const firstResponder = focus && { checks: [{ kind: "label", match: { mode: "exact", value: focus.label } }] };
    const snapshot = { interface: { timestamp: timestamp(), ...tree }, context: { firstResponder, windowStack: [] } };
    this.last = { snapshot, json: JSON.stringify([tree, firstResponder]), screen: this.screenName() };
    const events = app.spoken.splice(0).map((text) => ({ notification: { _0: { text } } }));
    if (last && last.screen !== this.last.screen) {
      const departure = { ...last.snapshot, interface: { timestamp: 0, ...encodeInterface([]) } };
      events.push({ elementsChanged: { _0: departure } }, { screenChanged: { _0: { idAfter: this.last.screen } } });
    }
    events.push(last?.json === this.last.json ? { noChange: {} } : { elementsChanged: { _0: snapshot } });
    this.history = [...this.history, ...events].slice(-256);
    return events;
  }

  screenName() {
    return this.app.alert?.[0].label ?? this.app.title;
  }

  /** TheInsideJob/TheBrains/ElementInflation+Resolution.swift: `findTargetInTree` tries the viewport first. */
  find(target) {
    const visible = matching(target, this.roots(), (view) => !view.offscreen);
    const [found, another] = visible.length > 0 ? visible : matching(target, this.roots());
    return another ? undefined : found;
  }

  /** TheInsideJob/TheBrains/TheBrains+Dispatch.swift. The result is as in TheScore/Reports/ActionResult.swift. */
  dispatch({ type, payload = {} }) {
    const { app } = this;
    const method = type === "performCustomAction" ? "customAction" : type;
    const stroke = payload.elementDirection ?? payload.elementUnitPoints ?? payload.elementToPoint;
    const target = payload.target ?? payload.element ?? stroke?.element;
    const fail = (failureKind, message) => ({
      outcome: { kind: "failure", failureKind },
      method,
      message,
      evidence: {},
    });
    let view = target && this.find(target);
    if (view?.offscreen) {
      // TheInsideJob/TheBrains/ElementInflation.swift: `admit` lets no target with a needed ordinal outlive a scroll.
      if (target.ordinal !== undefined) return fail("elementNotFound", "The target depends on its ordinal.");
      const row = this.discovered.findIndex((each) => matching(target, [each]).length > 0);
      app.scroll(row >= 0 ? row * 40 - app.offset : view.rect.y - 200);
      for (const each of this.discovered) each.wasRendered = false;
      view = this.find(target);
    }
    if (target && (!view || view.remembered)) return fail("elementNotFound", "No single element matches.");
    let result;
    if (type === "activate" || type === "oneFingerTap") void (view ? app.press(view) : app.pressAt(payload.point));
    else if (type === "typeText") {
      app.focus = view?.id ?? app.focus;
      const { label } = app.screen().reachable.find(({ id }) => id === app.focus);
      app.type(label, payload.text, payload.mode === "replace");
      result = view && app.typed[label];
    } else if (type === "increment" || type === "decrement") view.adjust(type === "increment" ? 1 : -1);
    else if (type === "performCustomAction") {
      if (!view.custom?.[payload.actionName]) return fail("actionFailed", "No such custom action.");
      view.custom[payload.actionName]();
    } else if (type === "rotor") {
      const { rotor, direction } = payload;
      result = { rotor, direction, foundElement: heistElement(view.rotors[rotor]) };
    } else if (type === "setPasteboard") result = this.pasteboard = payload.text;
    else if (type === "scroll") app.scroll(payload.direction === "down" ? 400 : -400);
    else if (type !== "scrollToVisible") app.log.push(type);
    // TheScore/Reports/ActionSubjectEvidence.swift
    const subjectEvidence = view && {
      source: "resolvedSemanticTarget",
      phase: "resolvedBeforeDispatch",
      target,
      element: heistElement(view),
      resolution: { origin: "visible", adjustments: [] },
    };
    return { outcome: { kind: "success" }, method, payload: result, evidence: { subjectEvidence } };
  }

  /**
   * TheInsideJob/TheBrains/HeistExecution+Leaf.swift: observes until the predicate has held and two
   * captures agree. The result is as in TheScore/Evidence/HeistWaitEvidence.swift.
   */
  async observe(predicate, seconds, act?) {
    const started = Date.now();
    // TheInsideJob/TheVault/SemanticObservationStream.swift: `admitExecutionBoundary` reuses the last
    // capture as the baseline, unless a notification or another screen has come since.
    if (this.last?.screen !== this.screenName() || this.app.spoken.length > 0) this.capture();
    const baseline = this.last.snapshot;
    const events = [];
    act?.();
    const isHeard = ({ notification }) =>
      notification && (!predicate.text || fold(predicate.text.value) === fold(notification._0.text));
    const isMet = () =>
      !predicate ||
      predicate.type === "missing" ||
      events.some(predicate.type === "changed" ? (event) => event.elementsChanged : isHeard);
    let met;
    do {
      await delay(4);
      for (const event of this.capture()) {
        events.push(event);
        // `shouldExplore`: only an action's expectation needs a target for this.
        if (!act && predicate.type === "changed" && !event.noChange && !isMet()) this.explore();
      }
      met = isMet() && "noChange" in events.at(-1);
    } while (!met && Date.now() < started + seconds * 1000 && !this.stopped);
    return {
      predicate,
      bindings: { targets: {}, strings: {} },
      observation: { baseline, events, current: this.last.snapshot, coverage: this.coverage },
      terminalCause: met ? "observed" : "deadline",
      timing: { budgetMs: Math.round(seconds * 1000), elapsedMs: Date.now() - started },
    };
  }

  /** TheInsideJob/TheBrains/HeistExecution+ResultProjection.swift: `project(action:)`. */
  async act(command, predicate, seconds) {
    let dispatched;
    const expectationEvidence = await this.observe(predicate, seconds, () => (dispatched = this.dispatch(command)));
    // At the deadline, the timeout takes the place of the dispatch's own result, even of its failure.
    const outcome = { kind: "failure", failureKind: "timeout" };
    const timedOut = {
      outcome,
      method: dispatched.method,
      message: "timed out while waiting for a change",
      evidence: {},
    };
    const result = expectationEvidence.terminalCause === "deadline" ? timedOut : dispatched;
    result.evidence.observation = { kind: "observed", observationEvidence: expectationEvidence.observation };
    const evidence = { type: "completed", result, expectationEvidence };
    if (result.outcome.kind === "success") return { outcome: "passed", evidence };
    const notFound = result.outcome.failureKind === "elementNotFound";
    const category = dispatched.outcome.kind === "success" ? "expectation" : notFound ? "targetResolution" : "action";
    return { outcome: "failed", evidence, failure: { category, contract: "", observed: result.message } };
  }

  /** TheScore/Results/HeistExecutionStepResult.swift: only `HeistPassedWaitEvidence` has the `expectation` key. */
  async wait({ predicate, timeout, else_body: fallback }, path) {
    const expectation = await this.observe(predicate, timeout);
    const node = { type: "wait", predicate, timeout, children: [] };
    const met = expectation.terminalCause === "observed";
    if (!expectation.observation.coverage.complete || !(met || fallback)) {
      const failure = { category: met ? "wait" : "timeout", contract: "", observed: "wait predicate was not met" };
      return { ...node, outcome: "failed", evidence: expectation, failure };
    }
    const children = met ? [] : [await this.step(fallback[0], `${path}.wait.else_body[0]`)];
    return { ...node, outcome: "passed", evidence: { expectation }, children };
  }

  /** TheInsideJob/TheBrains/HeistExecution+ControlFlow.swift: cases are tried on the whole known tree. */
  async branch({ cases, else_body: fallback }, path) {
    const holds = ({ predicate }) =>
      matching(predicate.target, this.roots()).length > 0 === (predicate.type === "exists");
    const index = cases.findIndex(holds);
    const outcome = index < 0 ? { kind: "else_branch", reason: "no_match" } : { kind: "matched_case", index };
    const at = index < 0 ? "else_body[0]" : `cases[${index}].body[0]`;
    const child = await this.step((cases[index]?.body ?? fallback)[0], `${path}.conditional.${at}`);
    const failure = child.node.failure && {
      category: "invocation",
      contract: "",
      observed: `child failed at ${child.path}`,
    };
    const selection = {
      cases: cases.map((each) => ({ predicate: each.predicate, met: holds(each) })),
      outcome,
      elapsedMs: 0,
    };
    return {
      type: "conditional",
      outcome: failure ? "child_aborted" : "passed",
      evidence: { selection },
      failure,
      children: [child],
    };
  }

  /** TheScore/Results/HeistExecutionStepNode+Codable.swift */
  async step({ action, wait, conditional, warn }, path) {
    if (wait) return { path, node: await this.wait(wait, path) };
    if (conditional) return { path, node: await this.branch(conditional, path) };
    if (warn) return { path, node: { type: "warning", message: warn.message, outcome: "passed", children: [] } };
    const { command, expectation: { predicate, timeout = this.standard } = {} } = action;
    return { path, node: { type: "action", command, ...(await this.act(command, predicate, timeout)), children: [] } };
  }

  /** TheScore/Results/HeistResult.swift and HeistFailureCapture.swift */
  async run({ plan, action_expectation_timeout_policy: { standard } }) {
    this.standard = standard;
    if (!plan.body[0].wait) this.beforeAction();
    const step = await this.step(plan.body[0], "$.body[0]");
    const payload = {
      pngData: "",
      width: 1,
      height: 1,
      timestamp: timestamp(),
      interface: this.last.snapshot.interface,
    };
    return {
      steps: [step],
      durationMs: 1,
      ...(step.node.failure && { failureCapture: { kind: "captured", payload } }),
    };
  }
}
