// A watch is the state of one predicate since its baseline. Each patch gives a new watch.
import type { Assertion, Match, Predicate, StatePredicate, Target } from "../../plan/model.ts";
import { isStatePredicate, predicatesIn } from "../../plan/vocabulary/predicates.ts";
import type { Announcement } from "../../protocol/patch.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { findAll, nodeTest } from "../resolve.ts";
import { isNewScreen, type Screen, screenOf } from "../screen.ts";
import { textTest } from "../text.ts";
import { isAbsentState, presentMatches, scopesToMatch, stillUnmatched } from "./absence.ts";
import { type AnyChangeWatch, observeAnyChange, startAnyChange } from "./any-change.ts";
import { countHolds, type CountWatch, observeCount, startCount } from "./count.ts";
import { stateHolds, type Unrendered } from "./state.ts";
import { observeUpdate, startUpdate, updateHolds, type UpdateWatch } from "./update.ts";

type Notification = Extract<Predicate, { type: "notification" }>;

interface Progress {
  /** It came true in the latest patch. */
  readonly fired: boolean;
  /** It has come true at some time since the baseline. */
  readonly seen: boolean;
}

interface ScreenWatch extends Progress {
  readonly type: "screen";
  readonly match?: Match;
  readonly first: Screen;
  readonly last: Screen;
  readonly changed: boolean;
  /** A dialog met the predicate. It may close again, as a toast may go. */
  readonly byDialog?: boolean;
}

interface OrderWatch extends Progress {
  readonly type: "inOrder";
  readonly parts: readonly Watch[];
  /** How many parts have come true in turn. */
  readonly reached: number;
}

interface NeverWatch extends Progress {
  readonly type: "never";
  readonly part: Watch;
  /** Once an overlay has held a change back: the same watch on the tree as the app has it, behind the overlay too. */
  readonly behind?: Watch;
  readonly forMs: number;
}

type Kind =
  | AnyChangeWatch
  | CountWatch
  | UpdateWatch
  | ScreenWatch
  | OrderWatch
  | NeverWatch
  | (Progress &
      /** `wasAbsent` says that it is an absence, and that nothing matched at the baseline either. */
      (
        | { readonly type: "state"; readonly state: StatePredicate; readonly wasAbsent: boolean }
        | { readonly type: "notification"; readonly notification: Notification }
        | { readonly type: "downloaded"; readonly name?: Match; readonly names: readonly string[] }
        | { readonly type: "all"; readonly parts: readonly Watch[] }
      ));

export type Watch = Kind & {
  readonly source: Predicate | Assertion;
  /** For an absence: its scopes that have yet to match. While there are any, it is about nothing and doesn't hold. */
  readonly unmatchedScopes: readonly Target[];
};

export type { Unrendered };

const unmet = { fired: false, seen: false };
const progress = (watch: Progress, fired: boolean): Progress => ({ fired, seen: watch.seen || fired });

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
      // A `never` in an `inOrder` forbids only what comes after the parts before it.
      parts[reached] = startWatch(part.source, mirror);
    } else {
      const key = JSON.stringify(part.source);
      if (!part.fired || used.has(key)) break;
      used.add(key);
    }
  }
  return { ...watch, parts, reached, ...progress(watch, reached === parts.length && watch.reached < reached) };
}

const changeTypes = new Set(["appeared", "disappeared", "updated", "missing", "count"]);

/** Whether an earlier part of an `inOrder` is a change of the elements that a later part is about. */
function changesSame(earlier: Predicate, later: Predicate, mirror: Mirror): boolean {
  const targetsOf = (predicate: Predicate): Target[] =>
    predicatesIn(predicate).flatMap((part) => ("target" in part && changeTypes.has(part.type) ? [part.target] : []));
  const overlap = (one: Target, other: Target): boolean => {
    const matches = new Set(findAll(mirror, one, "known"));
    return findAll(mirror, other, "known").some((node) => matches.has(node));
  };
  return (
    earlier.type !== "never" && targetsOf(earlier).some((one) => targetsOf(later).some((other) => overlap(one, other)))
  );
}

/** Whether a part is an `appeared` whose target, by another part of the same expectation, has to go again. */
function isExpectedToGo(part: Watch, parts: readonly Watch[]): boolean {
  if (part.type !== "appeared") return false;
  const gone = parts.flatMap(({ source }) =>
    source.type === "disappeared" || isAbsentState(source) ? [source.target] : [],
  );
  return gone.some((target) => JSON.stringify(target) === JSON.stringify(part.target));
}

function startKind(source: Predicate | Assertion, mirror: Mirror, countsReturn: boolean): Kind {
  const start = (part: Predicate | Assertion): Watch => startWatch(part, mirror, countsReturn);
  const all = (parts: Watch[]): Kind => ({
    type: "all",
    parts: parts.map((part) => (isExpectedToGo(part, parts) ? { ...part, rows: undefined } : part)),
    ...progress(
      unmet,
      parts.every((part) => part.seen),
    ),
  });
  if (isStatePredicate(source)) {
    const wasAbsent = isAbsentState(source) && presentMatches(mirror, source.target).length === 0;
    return { type: "state", state: source, wasAbsent, ...progress(unmet, stateHolds(source, mirror)) };
  }
  switch (source.type) {
    case "appeared":
    case "disappeared":
      return startCount(source.type, source.target, mirror, countsReturn);
    case "updated":
      return startUpdate(source, mirror, countsReturn);
    case "notification":
      return { type: "notification", notification: source, ...unmet };
    case "downloaded":
      return { type: "downloaded", name: source.name, names: [], ...unmet };
    case "changed": {
      if (source.scope === "elements") {
        return source.assertions.length > 0 ? all(source.assertions.map(start)) : startAnyChange();
      }
      const first = screenOf(mirror);
      return { type: "screen", match: source.match, first, last: first, changed: false, ...unmet };
    }
    case "all":
      return all(source.predicates.map(start));
    case "inOrder": {
      const parts = source.predicates.map((part, index) => {
        const followsChange = source.predicates.slice(0, index).some((earlier) => changesSame(earlier, part, mirror));
        return startWatch(part, mirror, countsReturn || followsChange);
      });
      return advance({ type: "inOrder", parts, reached: 0, ...unmet }, [], mirror);
    }
    case "never": {
      const actual = mirror.actual();
      const { predicate } = source;
      // Nothing behind an overlay `exists`, so what is forbidden there is that a match arrives.
      const forbidden =
        predicate.type === "exists" ? ({ type: "appeared", target: predicate.target } as const) : predicate;
      const behind =
        actual === mirror && forbidden === predicate ? undefined : startWatch(forbidden, actual, countsReturn);
      return { type: "never", part: start(source.predicate), behind, forMs: (source.for ?? 0) * 1000, ...unmet };
    }
  }
}

/** An absence within a scope that hasn't matched can't have come true. */
function withScopes(kind: Kind, source: Watch["source"], scopes: readonly Target[], mirror: Mirror): Watch {
  const unmatchedScopes = stillUnmatched(scopes, mirror);
  return { ...kind, source, unmatchedScopes, ...(unmatchedScopes.length > 0 && unmet) };
}

/**
 * Takes the mirror as it is now for the baseline. With `countsReturn`, elements that go back to how they
 * were at the baseline count as having appeared or been updated.
 */
export function startWatch(source: Predicate | Assertion, mirror: Mirror, countsReturn = false): Watch {
  return withScopes(startKind(source, mirror, countsReturn), source, scopesToMatch(source), mirror);
}

function observeScreen(watch: ScreenWatch, delta: Delta, mirror: Mirror): ScreenWatch {
  const now = screenOf(mirror);
  // Some pages change their address as they scroll, and our own scrolling is no change of screen.
  if (delta.cause === "scroll" && !watch.changed) return { ...watch, first: now, last: now, fired: false };
  const moved = isNewScreen(watch.last, now);
  const changed = watch.changed || moved;
  // A title may arrive after its route.
  const fired = watch.match
    ? changed && (moved || now.title !== watch.last.title) && textTest(watch.match)(now.title)
    : moved;
  const last = now.heading === "" && !moved ? { ...now, heading: watch.last.heading } : now;
  const byDialog = watch.byDialog || (fired && now.dialogs.length !== watch.first.dialogs.length);
  return { ...watch, last, changed, byDialog, ...progress(watch, fired) };
}

/** Whether the app ended on the screen where it began, as when a guard sends the user back to sign in. */
export function isBounced({ seen, byDialog, match, first, last }: ScreenWatch): boolean {
  // A reload is a new screen, but not one with another title.
  const isElsewhere = match ? textTest(match)(last.title) : first.document !== last.document;
  return seen && !byDialog && !isElsewhere && !isNewScreen({ ...first, document: last.document }, last);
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
    case "anyChange":
      return observeAnyChange(watch, delta, mirror);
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
    case "never": {
      const actual = mirror.actual();
      const behind = watch.behind ?? (actual === mirror ? undefined : watch.part);
      return { ...watch, part: next(watch.part), behind: behind && observe(behind, delta, actual) };
    }
  }
}

/** `mirror` already has the patch that gave `delta`. */
export function observe(watch: Watch, delta: Delta, mirror: Mirror): Watch {
  return withScopes(observeKind(watch, delta, mirror), watch.source, watch.unmatchedScopes, mirror);
}

/** Whether what a `never` forbids has happened. That can't be undone. */
export function isBreached(watch: Watch): boolean {
  return watch.type === "never" && (watch.part.seen || (watch.behind?.seen ?? false));
}

function changeHolds(watch: CountWatch | UpdateWatch): boolean {
  return watch.type === "updated" ? updateHolds(watch) : countHolds(watch);
}

/** Whether a change that holds would no longer do so if the overlay closed, as when an app rolls back behind its error dialog. */
export function isUndoneBehindOverlay(watch: CountWatch | UpdateWatch, mirror: Mirror): boolean {
  const actual = mirror.actual();
  if (actual === mirror || !changeHolds(watch)) return false;
  const delta = mirror.heldBack();
  return !changeHolds(
    watch.type === "updated" ? observeUpdate(watch, delta, actual) : observeCount(watch, delta, actual),
  );
}

/** The verdict, if the interface settled as it is now. */
export function holds(watch: Watch, mirror: Mirror, unrendered?: Unrendered): boolean {
  if (watch.unmatchedScopes.length > 0) return false;
  switch (watch.type) {
    case "state":
      return stateHolds(watch.state, mirror, unrendered);
    case "appeared":
    case "updated":
      return changeHolds(watch) && !isUndoneBehindOverlay(watch, mirror);
    case "disappeared":
      return changeHolds(watch) && !isUndoneBehindOverlay(watch, mirror) && !unrendered?.get(watch.target);
    case "screen": {
      // A new route shows the old title for a moment. So a title that matched at the baseline must match at the end too.
      const test = watch.match && textTest(watch.match);
      return watch.seen && !isBounced(watch) && (!test?.(watch.first.title) || test(watch.last.title));
    }
    case "notification":
    case "downloaded":
      return watch.seen;
    case "anyChange":
      return watch.outcome !== "none";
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
        !isBreached(watch) &&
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
