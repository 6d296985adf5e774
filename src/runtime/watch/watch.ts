// A watch is a predicate part-way through a history. Each patch gives a new one.
// `fired` says that it came true in the latest patch, and `seen` that it ever did.
import type { Assertion, Match, Predicate, StatePredicate, Target } from "../../plan/model.ts";
import { isStatePredicate } from "../../plan/vocabulary/predicates.ts";
import type { Announcement } from "../../protocol/patch.ts";
import { netChanges } from "../changes.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { findAll, nodeTest } from "../resolve.ts";
import { isNewScreen, type Screen, screenOf } from "../screen.ts";
import { textTest } from "../text.ts";
import { visibilityOf } from "../tracked.ts";
import { countHolds, type CountWatch, observeCount, startCount } from "./count.ts";
import { firstMisfit } from "./listed.ts";
import { observeUpdate, startUpdate, updateHolds, type UpdateWatch } from "./update.ts";

type Notification = Extract<Predicate, { type: "notification" }>;

interface Progress {
  readonly fired: boolean;
  readonly seen: boolean;
}

interface ScreenWatch extends Progress {
  readonly type: "screen";
  readonly match?: Match;
  readonly first: Screen;
  readonly last: Screen;
  readonly changed: boolean;
}

interface OrderWatch extends Progress {
  readonly type: "inOrder";
  readonly parts: readonly Watch[];
  /** How many parts have come true in turn. */
  readonly reached: number;
}

type Kind =
  | CountWatch
  | UpdateWatch
  | ScreenWatch
  | OrderWatch
  | (Progress &
      (
        | { readonly type: "state"; readonly state: StatePredicate }
        | { readonly type: "notification"; readonly notification: Notification }
        | { readonly type: "downloaded"; readonly name?: Match; readonly names: readonly string[] }
        | { readonly type: "anyChange" }
        | { readonly type: "all"; readonly parts: readonly Watch[] }
        | { readonly type: "never"; readonly part: Watch; readonly forMs: number }
      ));

export type Watch = Kind & { readonly source: Predicate | Assertion };

/** Matches that a search found in rows of a virtualised list that aren't rendered. */
export type Unrendered = ReadonlyMap<Target, number>;

const unmet = { fired: false, seen: false };
const progress = (watch: Progress, fired: boolean): Progress => ({ fired, seen: watch.seen || fired });

function stateHolds(state: StatePredicate, mirror: Mirror, unrendered?: Unrendered): boolean {
  const matches = findAll(mirror, state.target);
  const count = matches.length + (unrendered?.get(state.target) ?? 0);
  switch (state.type) {
    case "exists":
      return count > 0;
    case "missing":
      return count === 0;
    case "count":
      return count === state.count;
    case "focused":
      return matches.some(({ id }) => id === mirror.focus || id === mirror.active);
    case "obscured":
      return findAll(mirror, state.target, "known").some(({ id }) => !mirror.isExposed(id));
    case "visible":
      return matches.some((node) => visibilityOf(mirror, node) !== "invisible");
    case "inView":
      return matches.some((node) => visibilityOf(mirror, node) === "inView");
    case "listed":
      return count === state.labels.length && firstMisfit(state, mirror.inReadingOrder(matches)) === undefined;
  }
}

function hears({ text, priority, element }: Notification, heard: Announcement, mirror: Mirror): boolean {
  if ((priority && priority !== heard.priority) || (text && !textTest(text)(heard.text))) return false;
  const speaker = heard.node === undefined ? undefined : mirror.get(heard.node);
  return !element || (speaker !== undefined && nodeTest(mirror, element.checks)(speaker));
}

/** Parts may come true in the same patch, but one change or announcement serves only one of them. */
function advance(watch: OrderWatch, announcements: readonly Announcement[], mirror: Mirror): OrderWatch {
  const parts = [...watch.parts];
  const used = new Set<string>();
  let { reached } = watch;
  let heard = 0;
  for (let part = parts[reached]; part; part = parts[++reached]) {
    if (part.type === "notification") {
      const { notification } = part;
      heard = announcements.findIndex((item, index) => index >= heard && hears(notification, item, mirror)) + 1;
      if (heard === 0) break;
    } else if (part.type === "never") {
      parts[reached] = startWatch(part.source, mirror);
    } else {
      const key = JSON.stringify(part.source);
      if (!part.fired || used.has(key)) break;
      used.add(key);
    }
  }
  return { ...watch, parts, reached, ...progress(watch, reached === parts.length && watch.reached < reached) };
}

function startKind(source: Predicate | Assertion, mirror: Mirror): Kind {
  const start = (part: Predicate | Assertion): Watch => startWatch(part, mirror);
  const all = (parts: Watch[]): Kind => ({
    type: "all",
    parts,
    ...progress(
      unmet,
      parts.every((part) => part.seen),
    ),
  });
  if (isStatePredicate(source)) return { type: "state", state: source, ...progress(unmet, stateHolds(source, mirror)) };
  switch (source.type) {
    case "appeared":
    case "disappeared":
      return startCount(source.type, source.target, mirror);
    case "updated":
      return startUpdate(source, mirror);
    case "notification":
      return { type: "notification", notification: source, ...unmet };
    case "downloaded":
      return { type: "downloaded", name: source.name, names: [], ...unmet };
    case "changed": {
      if (source.scope === "elements") {
        return source.assertions.length > 0 ? all(source.assertions.map(start)) : { type: "anyChange", ...unmet };
      }
      const first = screenOf(mirror);
      return { type: "screen", match: source.match, first, last: first, changed: false, ...unmet };
    }
    case "all":
      return all(source.predicates.map(start));
    case "inOrder":
      return advance({ type: "inOrder", parts: source.predicates.map(start), reached: 0, ...unmet }, [], mirror);
    case "never":
      return { type: "never", part: start(source.predicate), forMs: (source.for ?? 0) * 1000, ...unmet };
  }
}

/** Takes the mirror as it is now for the baseline. */
export function startWatch(source: Predicate | Assertion, mirror: Mirror): Watch {
  return { ...startKind(source, mirror), source };
}

function observeScreen(watch: ScreenWatch, delta: Delta, mirror: Mirror): ScreenWatch {
  const now = screenOf(mirror);
  // A page may keep its address in step with the section in view.
  if (delta.cause === "scroll" && !watch.changed) return { ...watch, first: now, last: now, fired: false };
  const moved = isNewScreen(watch.last, now);
  const changed = watch.changed || moved;
  // A title may arrive after its route.
  const fired = watch.match
    ? changed && (moved || now.title !== watch.last.title) && textTest(watch.match)(now.title)
    : moved;
  const last = now.heading === "" && !moved ? { ...now, heading: watch.last.heading } : now;
  return { ...watch, last, changed, ...progress(watch, fired) };
}

function observeKind(watch: Watch, delta: Delta, mirror: Mirror): Kind {
  const next = (part: Watch): Watch => observe(part, delta, mirror);
  switch (watch.type) {
    case "state":
      return { ...watch, ...progress(watch, delta.cause !== "scroll" && stateHolds(watch.state, mirror)) };
    case "appeared":
    case "disappeared":
      return observeCount(watch, delta, mirror);
    case "updated":
      return observeUpdate(watch, delta, mirror);
    case "screen":
      return observeScreen(watch, delta, mirror);
    case "notification": {
      const fired =
        delta.cause !== "scroll" && delta.announcements.some((item) => hears(watch.notification, item, mirror));
      return { ...watch, ...progress(watch, fired) };
    }
    case "downloaded": {
      const names = delta.cause === "scroll" ? [] : (delta.downloads ?? []);
      const fired = names.some((name) => !watch.name || textTest(watch.name)(name));
      return { ...watch, names: [...watch.names, ...names], ...progress(watch, fired) };
    }
    case "anyChange": {
      const fired = !delta.cause && !delta.unsure && netChanges(delta.changes).length > 0;
      return { ...watch, ...progress(watch, fired) };
    }
    case "all": {
      const parts = watch.parts.map(next);
      return {
        ...watch,
        parts,
        ...progress(watch, parts.every((part) => part.seen) && parts.some((part) => part.fired)),
      };
    }
    case "inOrder":
      return advance({ ...watch, parts: watch.parts.map(next) }, delta.announcements, mirror);
    case "never":
      return { ...watch, part: next(watch.part) };
  }
}

/** `mirror` already has the patch that gave `delta`. */
export function observe(watch: Watch, delta: Delta, mirror: Mirror): Watch {
  return { ...observeKind(watch, delta, mirror), source: watch.source };
}

/** The verdict, if the interface settled as it is now. */
export function holds(watch: Watch, mirror: Mirror, unrendered?: Unrendered): boolean {
  switch (watch.type) {
    case "state":
      return stateHolds(watch.state, mirror, unrendered);
    case "appeared":
    case "disappeared":
      return countHolds(watch);
    case "updated":
      return updateHolds(watch);
    case "screen": {
      // The old title lingers for a moment on a new route: to count, it has to stay.
      const test = watch.match && textTest(watch.match);
      return watch.seen && (!test?.(watch.first.title) || test(watch.last.title));
    }
    case "notification":
    case "downloaded":
    case "anyChange":
      return watch.seen;
    case "all":
      return watch.parts.every((part) => holds(part, mirror, unrendered));
    case "inOrder": {
      const lasting = watch.parts.filter(
        (part) => part.type === "never" || (part.type === "state" && part === watch.parts.at(-1)),
      );
      return watch.seen && lasting.every((part) => holds(part, mirror, unrendered));
    }
    case "never":
      return (
        !watch.part.seen &&
        conjuncts(watch.part).every((part) => !("target" in part.source && unrendered?.get(part.source.target)))
      );
  }
}

/** The separate predicates of an `.expect`. */
export function conjuncts(watch: Watch): Watch[] {
  return watch.type === "all" ? watch.parts.flatMap(conjuncts) : [watch];
}

/** Every watch in this one, itself included. */
export function everyPart(watch: Watch): Watch[] {
  const parts = watch.type === "never" ? [watch.part] : "parts" in watch ? watch.parts : [];
  return [watch, ...parts.flatMap(everyPart)];
}
