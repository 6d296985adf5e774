import type { Predicate, Target } from "../../plan/model.ts";
import { printAssertion, printPredicate, printString, printTarget, SECRET_MASK } from "../../plan/print.ts";
import type { HiddenNode, TreeNode } from "../../protocol/node.ts";
import { type List, toArray } from "../list.ts";
import type { Delta, Mirror } from "../mirror.ts";
import type { Failure } from "../receipt.ts";
import { findAll } from "../resolve.ts";
import { visibilityOf } from "../tracked.ts";
import { isAbsentState, presentMatches } from "../watch/absence.ts";
import { type CountWatch, isRolledBack } from "../watch/count.ts";
import { explainListed } from "../watch/listed.ts";
import type { UpdateWatch } from "../watch/update.ts";
import { conjuncts, holds, isBounced, isUndoneBehindOverlay, type Unrendered, type Watch } from "../watch/watch.ts";
import { describe, listOf } from "./describe.ts";
import { nearby } from "./near.ts";
import { onScreen } from "./on-screen.ts";

export interface Evidence {
  readonly hidden: readonly HiddenNode[];
  readonly unrendered?: Unrendered;
  readonly deltas: List<Delta>;
  /** A part whose row went only because its whole list gave way to this loading indicator. */
  readonly loading?: { readonly part: Watch["source"]; readonly indicator: TreeNode };
}

/** Why one predicate is unmet. */
interface Account extends Pick<Failure, "message" | "nearMisses"> {
  /** There is nothing near to point to, so the failure should say what is on the screen. */
  readonly showsScreen?: true;
}

function print(source: Watch["source"]): string {
  const isAssertion = source.type === "updated" || source.type === "appeared" || source.type === "disappeared";
  return isAssertion ? printAssertion(source) : printPredicate(source as Predicate);
}

function noMatch(target: Target, mirror: Mirror, { hidden }: Evidence): Account {
  const { reason, nearMisses } = nearby(mirror, target, hidden);
  const message = reason ?? `Nothing matches ${printTarget(target)}.`;
  return nearMisses.length > 0 ? { message, nearMisses } : { message, showsScreen: true };
}

const named = (mirror: Mirror, nodes: readonly TreeNode[]): string =>
  listOf(mirror.inReadingOrder(nodes).map(describe), 3);

function behind(mirror: Mirror): string {
  const [top] = mirror.resolve(mirror.overlay?.layers.slice(-1) ?? []);
  return `behind ${top ? describe(top) : "an overlay"}`;
}

/** It goes by role and name, since an app may bring an element back as another node. */
function wentAndCameBack({ role, label }: TreeNode, deltas: List<Delta>): boolean {
  const count = (node: TreeNode | undefined): number => Number(node?.role === role && node.label === label);
  let [gained, lowest] = [0, 0];
  for (const { changes, cause } of toArray(deltas)) {
    if (cause === "scroll") continue;
    for (const { before, after } of changes) gained += count(after) - count(before);
    lowest = Math.min(lowest, gained);
  }
  return lowest < 0 && gained >= 0;
}

function explainScope(scope: Target, mirror: Mirror, { hidden }: Evidence): Account {
  const { reason, nearMisses } = nearby(mirror, scope, hidden);
  const message = `The scope ${printTarget(scope)} matched nothing during the step, so an absence within it proves nothing.`;
  return {
    message: reason ? `${message} ${reason}` : message,
    nearMisses,
    ...(nearMisses.length === 0 && { showsScreen: true }),
  };
}

function explainState(watch: Extract<Watch, { type: "state" }>, mirror: Mirror, evidence: Evidence): Account {
  const { state } = watch;
  const matches = findAll(mirror, state.target);
  const unrendered = evidence.unrendered?.get(state.target) ?? 0;
  if (matches.length + unrendered === 0 && isAbsentState(state)) {
    return {
      message: `${named(mirror.actual(), presentMatches(mirror, state.target))} is still there, ${behind(mirror)}.`,
    };
  }
  if (matches.length + unrendered === 0) return noMatch(state.target, mirror, evidence);
  if (state.type === "count") {
    const which = matches.length > 0 ? ` It takes in ${named(mirror, matches)}.` : "";
    return { message: `The count is ${matches.length + unrendered}, not ${state.count}.${which}` };
  }
  if (state.type === "listed") return { message: explainListed(state, mirror.inReadingOrder(matches), unrendered) };
  if (state.type === "obscured")
    return { message: `${named(mirror, matches)} is in the interface, and behind no overlay.` };
  if (state.type === "visible" || state.type === "inView") {
    const isVisible = matches.some((node) => visibilityOf(mirror, node) !== "invisible");
    const why = isVisible
      ? "is outside the viewport"
      : "can't be seen: it has no size, is transparent, or is clipped away";
    return { message: `${named(mirror, matches)} is there, but ${why}.` };
  }
  if (state.type === "focused") {
    const focus = mirror.get(mirror.focus);
    return { message: focus ? `Focus is on ${describe(focus)}.` : "Nothing has focus." };
  }
  const [only] = matches;
  if (!only) return { message: "It is in a row of a list that isn't rendered." };
  if (matches.length > 1) return { message: `${named(mirror, matches)} are there.` };
  const isBack = wentAndCameBack(only, evidence.deltas);
  return { message: `${describe(only)} ${isBack ? "went, and came back before the app settled" : "is there"}.` };
}

function explainCount(watch: CountWatch & Watch, mirror: Mirror, evidence: Evidence): Account {
  const matches = findAll(mirror, watch.target, "known");
  if (watch.peak === 0) return noMatch(watch.target, mirror, evidence);
  if (evidence.unrendered?.get(watch.target))
    return { message: "It is still in its list, in a row that isn't rendered." };
  if (watch.type === "disappeared" && watch.isBlankPage)
    return { message: "The app went to a page that is still blank." };
  const what = matches.length > 0 ? named(mirror, matches) : "It";
  if (isRolledBack(watch)) return { message: "Its row was added, and taken away again before the app settled." };
  if (watch.type === "appeared") {
    const dipped = watch.lowest < watch.base && watch.last > watch.lowest;
    return { message: `${what} was there before, and ${dipped ? "only went and came back" : "no more appeared"}.` };
  }
  if (matches.every(({ id }) => !mirror.isExposed(id))) {
    const isGone = presentMatches(mirror, watch.target).length < watch.base;
    const message = isGone
      ? `${what} was removed ${behind(mirror)}, and disappears only when that closes.`
      : `${what} is still there, ${behind(mirror)}.`;
    return { message };
  }
  return { message: watch.seen ? `${what} went, and came back before the app settled.` : `${what} is still there.` };
}

function reading(node: TreeNode, { assertion: { property } }: UpdateWatch): string {
  const text = (kind: "value" | "hint"): string => {
    const value = node[kind] && node.secret && kind === "value" ? SECRET_MASK : node[kind];
    return value ? `${kind} ${printString(value)}` : `no ${kind}`;
  };
  if (property === "value" || property === "hint") return `${describe(node)} has ${text(property)}`;
  if (property === "label") return `it is ${describe(node)}`;
  if (property === "checks")
    return `${describe(node)} has ${text("value")} and traits ${JSON.stringify(node.traits ?? [])}`;
  return `${describe(node)} has ${property} ${JSON.stringify(node[property] ?? [])}`;
}

function explainUpdate(watch: UpdateWatch & Watch, mirror: Mirror, evidence: Evidence): Account {
  const matches = findAll(mirror, watch.assertion.target, "known");
  if (matches.length === 0) return noMatch(watch.assertion.target, mirror, evidence);
  const now = listOf(
    mirror.inReadingOrder(matches).map((node) => reading(node, watch)),
    3,
  );
  if (watch.seen) return { message: `It changed as expected, but that was undone before the app settled: ${now}.` };
  const isBack = [...watch.tallies.values()].some(({ isAfter, base, now: count }) => isAfter && base > 0 && count > 0);
  const armed = [...watch.armed.values()];
  if (isBack && armed.length > 0 && armed.every(({ isLate }) => isLate)) {
    return { message: `It changed, but only back to what it was before the action: ${now}.` };
  }
  if (armed.length > 0) return { message: `Now ${now}.` };
  return {
    message: `${watch.assertion.before ? "It was never as `before` says" : "That was so before the action"}: ${now}.`,
  };
}

function explain(watch: Watch, mirror: Mirror, evidence: Evidence): Account {
  const [scope] = watch.unmatchedScopes;
  if (scope) return explainScope(scope, mirror, evidence);
  if (evidence.loading?.part === watch.source)
    return { message: `Its list lost all its rows, and is still loading: ${describe(evidence.loading.indicator)}.` };
  switch (watch.type) {
    case "state":
      return explainState(watch, mirror, evidence);
    case "appeared":
    case "disappeared":
    case "updated":
      if (isUndoneBehindOverlay(watch, mirror)) return { message: `It happened, but was undone ${behind(mirror)}.` };
      return watch.type === "updated" ? explainUpdate(watch, mirror, evidence) : explainCount(watch, mirror, evidence);
    case "screen": {
      const title = printString(watch.last.title);
      if (!watch.changed) return { message: `The screen is still ${title}.` };
      if (isBounced(watch)) return { message: `The screen changed, and went back to ${title}.` };
      return { message: `The screen changed to ${title}.` };
    }
    case "notification": {
      const heard = toArray(evidence.deltas).flatMap((delta) => delta.announcements);
      if (heard.length > 0)
        return {
          message: `Announced instead: ${listOf(heard.map(({ text, priority }) => `${printString(text)} (${priority})`))}.`,
        };
      const { text } = watch.notification;
      const shown = text && findAll(mirror, { checks: [{ kind: "label", match: text }] }).length > 0;
      const why = " The text is on the screen, but a live region has to be there before its text is.";
      return { message: `Nothing was announced.${shown ? why : ""}` };
    }
    case "downloaded":
      return {
        message:
          watch.names.length > 0
            ? `Downloaded instead: ${listOf(watch.names.map(printString))}.`
            : "No download began.",
      };
    case "anyChange":
      if (watch.seen) return { message: "What changed was undone before the app settled." };
      return toArray(evidence.deltas).some(
        ({ changes, cause, unsure }) => changes.length > 0 && (cause === "background" || unsure),
      )
        ? { message: "Nothing changed that is known to be this step's doing. To expect a push, name what it brings." }
        : { message: "Nothing changed." };
    case "never":
      if (watch.part.seen) return { message: `${print(watch.part.source)} happened.` };
      if (watch.behind?.seen) return { message: `${print(watch.part.source)} happened behind an overlay.` };
      return { message: "It is in a row of a list that isn't rendered." };
    case "all":
    case "inOrder": {
      const next = watch.type === "inOrder" ? watch.parts[watch.reached] : undefined;
      const earlier = watch.type === "inOrder" ? watch.parts[watch.reached - 1] : undefined;
      if (next?.seen && earlier)
        return { message: `${print(next.source)} happened, but not after ${print(earlier.source)}.` };
      const part = next ?? watch.parts.findLast((other) => !holds(other, mirror));
      const account = part && explain(part, mirror, evidence);
      if (account && watch.parts.length === 1) return account;
      return part && account
        ? { ...account, message: `${print(part.source)} is unmet. ${account.message}` }
        : { message: "It is unmet." };
    }
  }
}

/** What was expected and isn't so, and what happened instead. */
export function explainUnmet(watch: Watch, mirror: Mirror, evidence: Evidence): Failure {
  const unmet = conjuncts(watch).filter(
    (part) => part.source === evidence.loading?.part || !holds(part, mirror, evidence.unrendered),
  );
  const accounts = unmet.map((part) => explain(part, mirror, evidence));
  const nearMisses = accounts.flatMap((account) => account.nearMisses ?? []);
  const screen = accounts.some(({ showsScreen }) => showsScreen) ? [onScreen(mirror)] : [];
  return {
    kind: "expectationUnmet",
    expected: unmet.map(({ source }) => print(source)).join(", "),
    message: [...accounts.map(({ message }) => message), ...screen].join(" "),
    ...(nearMisses.length > 0 && { nearMisses }),
  };
}
