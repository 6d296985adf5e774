// How TheInsideJob captures, acts and observes.
import { setTimeout as delay } from "node:timers/promises";
import { all, centre, inside, SCREEN } from "./app.ts";

const traitsByType = {
  Button: ["button"],
  StaticText: ["staticText"],
  Header: ["header"],
  TextField: ["textEntry"],
  SearchField: ["searchField", "textEntry"],
  SecureTextField: ["textEntry", "secureTextField"],
  Slider: ["adjustable"],
};
const traitsOf = (view) => [
  ...traitsByType[view.type],
  ...(view.disabled ? ["notEnabled"] : []),
  ...(view.traits ?? []),
];
const actionsOf = (view) => [
  ...(view.type === "Button" || view.type.endsWith("Field") ? ["activate"] : []),
  ...(view.type.endsWith("Field") ? ["typeText"] : []),
  ...(view.adjust ? ["increment", "decrement"] : []),
  ...Object.keys(view.custom ?? {}).map((custom) => ({ custom })),
];
const assertable = (view) => ({
  label: view.label,
  identifier: view.id,
  traits: traitsOf(view),
  customContent: [],
  rotors: [],
  actions: actionsOf(view),
});
const elementOf = (view) => ({
  semantics: { spokenDescription: view.label, respondsToUserInteraction: true, assertable: assertable(view) },
});
const fold = (text = "") => text.replace(/[\u2018\u2019]/g, "'").toLowerCase();

function matches(view, { kind, match, values }) {
  if (kind === "traits") return values.every((trait) => traitsOf(view).includes(trait));
  return fold(view[kind === "identifier" ? "id" : kind]) === fold(match.value);
}

export class Brains {
  history = [];
  pasteboard = "";
  coverage = { complete: {} };
  /** Rows that a discovery found. The server can scroll back to them. */
  discovered = [];
  /** Runs as a plan with an action arrives. */
  beforeAction = () => {};

  constructor(public app) {}

  roots() {
    const { views, modal } = this.app.screen();
    return modal ? [modal] : [{ type: "Header", label: this.app.title, rect: { ...SCREEN, height: 80 } }, ...views];
  }

  interface(roots = this.roots()) {
    const annotations = { elements: [], containers: [] };
    const encode = (view, indices, port) => {
      const { x, y, width, height } = view.rect;
      if (view.children) {
        const table = view.type === "Table";
        annotations.containers.push({ path: { indices }, ...(table && { containerName: "table" }) });
        return {
          container: {
            type: table
              ? { list: {} }
              : view.label && view.type !== "Alert"
                ? { semanticGroup: { label: view.label } }
                : { none: {} },
            identifier: view.id,
            ...(table && { scrollableContentSize: { width, height: 4000 } }),
            frame: { origin: { x, y }, size: { width, height } },
            isModalBoundary: view.type === "Alert",
            customActions: [],
            children: view.children.map((child, index) => encode(child, [...indices, index], table ? view.rect : port)),
          },
        };
      }
      const visibility = view.far || (port && !inside(port, centre(view))) ? "offscreen" : "onscreen";
      const screen = {
        visibility,
        ...(visibility === "onscreen" && {
          frame: { source: "available", rect: view.rect },
          activationPoint: { source: "defaultCenter", point: centre(view) },
        }),
      };
      annotations.elements.push({
        path: { indices },
        actions: actionsOf(view),
        geometry: { screen, view: { ownerPath: { indices: [] } } },
      });
      return {
        element: {
          description: view.label,
          label: view.label,
          value: view.value || undefined,
          identifier: view.id,
          traits: traitsOf(view),
          shape: {
            type: "frame",
            frame: [
              [x, y],
              [width, height],
            ],
          },
          activationPoint: Object.values(centre(view)),
          usesDefaultActivationPoint: true,
          customActions: Object.keys(view.custom ?? {}).map((name) => ({ name })),
          customContent: [],
          customRotors: Object.keys(view.rotors ?? {}).map((name) => ({
            name,
            resultMarkers: [],
            limit: { none: {} },
          })),
          respondsToUserInteraction: true,
          visibility,
          traversalIndex: annotations.elements.length - 1,
        },
      };
    };
    return { tree: roots.map((view, index) => encode(view, [index])), annotations };
  }

  discover() {
    const widen = (view, index) => {
      const rows = view.type === "Table" && this.app.render(this.app).filter(Boolean)[index - 1].children;
      const far = (row) => ({ ...row, far: true, rect: SCREEN, children: row.children?.map(far) });
      return rows ? { ...view, children: rows.map(far) } : view;
    };
    const roots = this.roots().map(widen);
    this.discovered = roots.flatMap((view) => (view.type === "Table" ? view.children : []));
    return {
      timestamp: 0,
      ...this.interface(roots),
      diagnostics: { discovery: { state: this.limited ? "limited" : "complete" } },
    };
  }

  /** One capture, as its events. */
  capture() {
    const { app, last } = this;
    const tree = this.interface();
    const focus = app.screen().reachable.find(({ id }) => id && id === app.focus);
    const firstResponder = focus && { checks: [{ kind: "label", match: { mode: "exact", value: focus.label } }] };
    const snapshot = {
      interface: { timestamp: Date.now() / 1000 - 978307200, ...tree },
      context: { firstResponder, windowStack: [] },
    };
    this.last = { snapshot, json: JSON.stringify([tree, firstResponder]), screen: app.alert?.[0].label ?? app.title };
    const events = app.spoken.splice(0).map((text) => ({ notification: { _0: { text } } }));
    if (last && last.screen !== this.last.screen) {
      const blank = {
        ...last.snapshot,
        interface: { timestamp: 0, tree: [], annotations: { elements: [], containers: [] } },
      };
      events.push({ elementsChanged: { _0: blank } }, { screenChanged: { _0: { idAfter: this.last.screen } } });
    }
    events.push(last?.json === this.last.json ? { noChange: {} } : { elementsChanged: { _0: snapshot } });
    this.history = [...this.history, ...events].slice(-256);
    return events;
  }

  matching({ checks, ordinal, container, target }, views = this.roots()) {
    if (container) {
      const [check] = container.checks;
      const scopes = all(views).filter((view) => view.children && matches(view, check.semantic ?? check));
      return scopes.flatMap(({ children }) => this.matching(target, children));
    }
    const found = all(views).filter((view) => !view.children && checks.every((check) => matches(view, check)));
    return ordinal === undefined ? found : found.slice(ordinal, ordinal + 1);
  }

  find(target, views?) {
    const [found, another] = this.matching(target, views);
    return another ? undefined : found;
  }

  dispatch({ type, payload = {} }) {
    const { app } = this;
    const stroke = payload.elementDirection ?? payload.elementUnitPoints ?? payload.elementToPoint;
    const target = payload.target ?? payload.element ?? stroke?.element;
    const fail = (failureKind, message) => ({
      outcome: { kind: "failure", failureKind },
      method: type,
      message,
      evidence: {},
    });
    if (type === "scrollToVisible") {
      const row = this.discovered.findIndex((each) => this.find(target, [each]));
      app.scroll(row >= 0 ? row * 40 - app.offset : (this.find(target)?.rect.y ?? 200) - 200);
    }
    const view = target && this.find(target);
    if (target && !view) return fail("elementNotFound", "No single element matches.");
    let result;
    if (type === "activate" || type === "oneFingerTap") void (view ? app.press(view) : app.pressAt(payload.point));
    else if (type === "typeText") {
      app.focus = view?.id ?? app.focus;
      app.type(
        app.screen().reachable.find(({ id }) => id === app.focus).label,
        payload.text,
        payload.mode === "replace",
      );
    } else if (type === "increment" || type === "decrement") view.adjust(type === "increment" ? 1 : -1);
    else if (type === "performCustomAction") {
      if (!view.custom?.[payload.actionName]) return fail("actionFailed", "No such custom action.");
      view.custom[payload.actionName]();
    } else if (type === "rotor")
      result = {
        rotor: payload.rotor,
        direction: payload.direction,
        foundElement: elementOf(view.rotors[payload.rotor]),
      };
    else if (type === "setPasteboard") result = this.pasteboard = payload.text;
    else if (type === "scroll") app.scroll(payload.direction === "down" ? 400 : -400);
    else app.log.push(type);
    return {
      outcome: { kind: "success" },
      method: type,
      payload: result,
      evidence: { subjectEvidence: view && { target, element: elementOf(view) } },
    };
  }

  /** Observes until the predicate has held and two captures agree. What came before the baseline is left out. */
  async observe(predicate, seconds, act = () => true) {
    const deadline = Date.now() + seconds * 1000;
    this.capture();
    const baseline = this.last.snapshot;
    const events = [];
    const proceeds = act();
    const isMet = () =>
      !predicate ||
      !proceeds ||
      predicate.type === "missing" ||
      events.some((event) =>
        predicate.type === "changed"
          ? event.elementsChanged
          : event.notification && (!predicate.text || fold(predicate.text.value) === fold(event.notification._0.text)),
      );
    let met;
    do {
      await delay(4);
      events.push(...this.capture());
      met = isMet() && "noChange" in events.at(-1);
    } while (!met && Date.now() < deadline && !this.stopped);
    const observation = { baseline, events, current: this.last.snapshot, coverage: this.coverage };
    return {
      predicate,
      bindings: { targets: {}, strings: {} },
      observation,
      terminalCause: met ? "observed" : "deadline",
    };
  }

  async act(command, predicate, seconds) {
    let result;
    const expectationEvidence = await this.observe(
      predicate,
      seconds,
      () => (result = this.dispatch(command)).outcome.kind === "success",
    );
    const late = expectationEvidence.terminalCause === "deadline";
    if (late) result = { outcome: { kind: "failure", failureKind: "timeout" }, method: command.type, evidence: {} };
    result.evidence.observation = { kind: "observed", observationEvidence: expectationEvidence.observation };
    const category = late
      ? "expectation"
      : result.outcome.failureKind === "elementNotFound"
        ? "targetResolution"
        : "action";
    const failure =
      result.outcome.kind === "success"
        ? undefined
        : { category, contract: "", observed: result.message ?? "timed out" };
    return {
      outcome: failure ? "failed" : "passed",
      evidence: { type: "completed", result, expectationEvidence },
      failure,
    };
  }

  async step({ type, action, wait, conditional }, standard) {
    if (wait)
      return { type, outcome: "passed", evidence: await this.observe(wait.predicate, wait.timeout), children: [] };
    if (action) {
      const { predicate, timeout = standard } = action.expectation ?? {};
      return { type, ...(await this.act(action.command, predicate, timeout)), children: [] };
    }
    if (!conditional) return { type: "warning", outcome: "passed", children: [] };
    const holds = ({ predicate }) => this.matching(predicate.target).length > 0 === (predicate.type === "exists");
    const [chosen] = conditional.cases.find(holds)?.body ?? conditional.else_body;
    const node = await this.step(chosen, standard);
    const failure = node.failure && { category: "invocation", contract: "", observed: "a child failed" };
    return {
      type,
      outcome: failure ? "child_aborted" : "passed",
      evidence: { selection: {} },
      failure,
      children: [{ node }],
    };
  }

  async run({ plan, action_expectation_timeout_policy: { standard } }) {
    if (!plan.body[0].wait) this.beforeAction();
    return { steps: [{ path: "$.body[0]", node: await this.step(plan.body[0], standard) }], durationMs: 1 };
  }
}
