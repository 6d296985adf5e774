import { distance } from "fastest-levenshtein";
import type { Check, Command, Target } from "../../plan/model.ts";
import { printTarget } from "../../plan/print.ts";
import type { HiddenNode, Semantics, TreeNode } from "../../protocol/node.ts";
import { checksTest } from "../checks.ts";
import type { Mirror } from "../mirror.ts";
import type { Candidate } from "../receipt.ts";
import { findAll, matchShape, shapeOf } from "../resolve.ts";
import { findSubjects } from "../subject.ts";
import { smallestTarget } from "../suggest.ts";
import { fold } from "../text.ts";
import { describe } from "./describe.ts";
import { bare } from "./spelling.ts";
import { inMarkup } from "./markup.ts";

const MOST_NEAR_MISSES = 3;
const THRESHOLD = 0.5;

/** How alike two texts are, from 0 to 1. One that contains the other ranks above one that is nearly spelled like it. */
function similarity(wanted: string, actual: string): number {
  const [a, b] = [bare(wanted), bare(actual)];
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (short.length === 0) return 0;
  const share = short.length / long.length;
  if (long.includes(short) && (short === a ? short.length > 2 || share > 0.3 : share > 0.3)) return 0.7 + 0.29 * share;
  // A name's first word mostly says what the control does: "Save" is near "Save changes to file".
  if (short.length > 2 && a.startsWith(`${b} `)) return 0.75;
  if (share < 0.3) return 0;
  const words = new Set(b.split(" "));
  const common =
    a
      .split(" ")
      .filter((word) => word.length > 2 && words.has(word))
      .join(" ").length / long.length;
  return Math.max(0.9 * (1 - distance(a, b) / long.length), common > 0.25 ? THRESHOLD + 0.3 * common : 0);
}

function wantedText(check: Check): string | undefined {
  if (check.kind === "semantic") return wantedText(check.semantic);
  if (check.kind !== "label" && check.kind !== "identifier" && check.kind !== "value" && check.kind !== "hint")
    return undefined;
  return "value" in check.match && typeof check.match.value === "string" ? check.match.value : undefined;
}

/** How nearly a node meets the checks. The name decides; the other checks break ties. */
function scorer(checks: readonly Check[]): (node: Semantics) => number {
  const tests = checks.map((check) => checksTest([check]));
  const name = checks.find(({ kind }) => kind === "label") ?? checks.find((check) => wantedText(check) !== undefined);
  const wanted = name && wantedText(name);
  const nameTest = name && checksTest([name]);
  const own = name?.kind === "identifier" || name?.kind === "value" || name?.kind === "hint" ? name.kind : "label";
  return (node) => {
    const share = tests.filter((test) => test(node)).length / tests.length;
    if (wanted === undefined) return share;
    if (nameTest?.(node)) return 1 + share;
    // The text may be right and the property wrong, as with a placeholder or a test id.
    const elsewhere = [node.label, node.identifier, node.hint, node.secret ? undefined : node.value].some(
      (text) => text !== undefined && fold(text) === fold(wanted),
    );
    const near = Math.max(
      own === "value" && node.secret ? 0 : similarity(wanted, node[own] ?? ""),
      elsewhere ? 0.8 : 0,
    );
    return near < THRESHOLD ? 0 : near + 0.1 * share;
  };
}

/** Tests for a node that would match if a part of its name were enough, as it is for Playwright's `getByRole`. */
function longerNameTest(checks: readonly Check[]): (node: Semantics) => boolean {
  const name = checks.find(({ kind }) => kind === "label");
  const wanted = name && wantedText(name);
  if (wanted === undefined || checks.length === 1) return () => false;
  const othersTest = checksTest(checks.filter((check) => check !== name));
  return (node) => othersTest(node) && fold(node.label ?? "").includes(fold(wanted));
}

function best<Node extends Semantics>(nodes: Iterable<Node>, checks: readonly Check[], command?: Command): Node[] {
  const score = scorer(checks);
  const ranked = Array.from(nodes, (node) => ({ node, score: score(node) }))
    .filter((entry) => entry.score >= THRESHOLD)
    .map((entry) => ({ ...entry, score: entry.score + (command && entry.node.actions ? 0.15 : 0) }))
    .sort((a, b) => b.score - a.score);
  const top = ranked[0]?.score ?? 0;
  const isLongerNamed = longerNameTest(checks);
  return ranked
    .filter(({ node, score }) => score > top - 0.3 || isLongerNamed(node))
    .slice(0, MOST_NEAR_MISSES)
    .map(({ node }) => node);
}

/** What the interface has that is close to a target that matched nothing. */
export interface Nearby {
  /** Why the element can't be reached, when it is there. */
  readonly reason?: string;
  /** The target that reaches the element by `css`, when only its markup has the name. */
  readonly instead?: Target;
  readonly nearMisses: readonly Candidate[];
}

/** A target for a near miss. It keeps the user's own words if matching them as a part is enough. */
function targetFor(mirror: Mirror, node: TreeNode, checks: readonly Check[], command?: Command): Target {
  const [check] = checks;
  const value = checks.length === 1 && check?.kind === "label" ? wantedText(check) : undefined;
  for (const mode of ["prefix", "contains"] as const) {
    if (value === undefined || fold(value) === fold(node.label ?? "")) break;
    const target: Target = { checks: [{ kind: "label", match: { mode, value } }] };
    const found = command ? findSubjects(mirror, target, command) : findAll(mirror, target);
    if (found.length === 1 && found[0] === node) return target;
  }
  return smallestTarget(mirror, node, command);
}

function outOfReach(mirror: Mirror, target: Target, hidden: readonly HiddenNode[]): Nearby | undefined {
  const shape = shapeOf(target);
  const [behind] = matchShape(mirror, shape, "known").filter(({ id }) => !mirror.isExposed(id));
  if (behind) {
    const [top] = mirror.resolve(mirror.overlay?.layers.slice(-1) ?? []);
    const hiddenBy = top ? describe(top) : "an overlay";
    return { reason: `${describe(behind)} is behind ${hiddenBy}.`, nearMisses: [{ element: behind, hiddenBy }] };
  }
  const test = checksTest(shape.checks);
  const matches = hidden.filter((node) => !node.cssOnly && test(node)).slice(0, MOST_NEAR_MISSES);
  const [first] = matches;
  if (first) {
    const nearMisses = matches.map(({ hiddenBy, ...element }) => ({ element, hiddenBy }));
    return { reason: `${describe(first)} is there, but hidden by ${first.hiddenBy}.`, nearMisses };
  }
  const closed = [...mirror.all()].find((node) => node.closed && test(node));
  const list = closed && mirror.ancestorsOf(closed).find(({ role }) => role === "combobox");
  if (!closed || !list) return undefined;
  const nearMisses = [{ element: closed, hiddenBy: `the closed ${describe(list)}` }];
  return { reason: `${describe(closed)} is in a closed list: pick it with choose(..., { from }).`, nearMisses };
}

function misplaced(mirror: Mirror, target: Target): string | undefined {
  const shape = shapeOf(target);
  const count = matchShape(mirror, shape, "exposed").length;
  if (count > 0)
    return `There ${count === 1 ? "is only 1 match" : `are only ${count} matches`}, and ordinals count from 0.`;
  const empty = shape.scopes.find((scope) => findAll(mirror, scope).length === 0);
  if (empty) return `Nothing matches the scope ${printTarget(empty)}.`;
  const outside = shape.scopes.length > 0 && matchShape(mirror, { ...shape, scopes: [] }, "exposed").length > 0;
  return outside ? "It matches only outside its scope." : undefined;
}

export function nearby(mirror: Mirror, target: Target, hidden: readonly HiddenNode[], command?: Command): Nearby {
  const reason = misplaced(mirror, target);
  const unreachable = shapeOf(target).ordinal !== undefined && reason ? undefined : outOfReach(mirror, target, hidden);
  const { checks } = shapeOf(target);
  const nodes = best(
    [...mirror.all()].filter((node) => !node.closed && mirror.isExposed(node.id)),
    checks,
    command,
  );
  const targets = nodes.map((node) => targetFor(mirror, node, checks, command));
  const nearMisses = nodes.map((element, index) => ({ element, target: printTarget(targets[index] ?? target) }));
  if (!unreachable) return { reason, ...(!reason && inMarkup(target, hidden)), nearMisses };
  // The hidden match may be mere text, while the control that was meant is spelled a little differently.
  const control = command && nodes[0]?.actions ? nearMisses.slice(0, 1) : [];
  return { ...unreachable, nearMisses: [...unreachable.nearMisses, ...control] };
}

export function nearestOptions(options: readonly TreeNode[], target: Target): TreeNode[] {
  return best(options, shapeOf(target).checks);
}

/** A command or predicate with one of its parts replaced. What doesn't hold that part is shared, not copied. */
export function swap<Whole>(whole: Whole, part: unknown, replacement: unknown): Whole {
  if (whole === part) return replacement as Whole;
  if (typeof whole !== "object" || whole === null) return whole;
  const entries = Object.entries(whole as Record<string, unknown>);
  const swapped = entries.map(([key, item]) => [key, swap(item, part, replacement)] as const);
  if (swapped.every(([, item], index) => item === entries[index]?.[1])) return whole;
  return (Array.isArray(whole) ? swapped.map(([, item]) => item) : Object.fromEntries(swapped)) as Whole;
}
