// Turns the user's masks, and the text that is masked by default, into one `Masking` for a run.
import type { Target } from "../plan/model.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import { whyUntracked } from "../runtime/answerable.ts";
import type { Masking } from "../runtime/effects.ts";
import { replaceRanges } from "../runtime/ranges.ts";
import type { Receipt } from "../runtime/receipt.ts";
import { findAll } from "../runtime/resolve.ts";
import { Playhead } from "./playhead.ts";
import { rejoinMaskedText } from "./rejoin.ts";
import { MASKED, maskMatches, PLAINLY_VOLATILE, rangesOf } from "./volatile.ts";

/** Text that differs from run to run: a literal, a pattern, or all the text in a target. */
export type Mask = string | RegExp | Target;

export interface RunMasking extends Masking {
  /** For what the test wrote, which only its own patterns mask. */
  source(text: string): string;
  /** Whether a target's mask covers the element. */
  covers(id: NodeId | undefined): boolean;
  /** Whether a masked element has nothing left to say, and isn't a control. How many there are of those may vary too. */
  hides(node: TreeNode): boolean;
}

/** A shorter text would be found elsewhere by chance on some runs, as "7" would. */
const SHORTEST_REPEAT = 4;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The elements that the targets match at any point in the run, those inside them, and all that any of them says. */
function coveredBy(
  targets: readonly Target[],
  { history }: Receipt,
): { roots: Set<NodeId>; ids: Set<NodeId>; texts: Set<string> } {
  const covered = { roots: new Set<NodeId>(), ids: new Set<NodeId>(), texts: new Set<string>() };
  if (targets.length === 0) return covered;
  const playhead = new Playhead(history);
  const { mirror } = playhead;
  const collect = (): void => {
    const roots = targets.flatMap((target) => findAll(mirror, target, "known")).map(({ id }) => id);
    for (const id of roots) covered.roots.add(id);
    for (const { id, label, value } of mirror.resolve([...roots, ...(mirror.descendantsOf(roots) ?? [])])) {
      covered.ids.add(id);
      for (const text of [label, value]) if (text && text.length >= SHORTEST_REPEAT) covered.texts.add(text);
    }
  };
  collect();
  playhead.seek(history.events.length, collect);
  return covered;
}

/** Finds any of the texts where it stands as whole words. */
function repeatsOf(texts: ReadonlySet<string>): RegExp[] {
  const longestFirst = [...texts].sort((one, other) => other.length - one.length).map(literal);
  return texts.size > 0 ? [new RegExp(`(?<![A-Za-z\\d])(?:${longestFirst.join("|")})(?![A-Za-z\\d])`, "g")] : [];
}

function stringsIn(json: unknown): string[] {
  if (typeof json === "string") return [json];
  return typeof json === "object" && json !== null ? Object.values(json).flatMap(stringsIn) : [];
}

/** The volatile-looking texts that the test itself types or expects. They are the same on every run. */
function givenIn({ job }: Receipt): Set<string> {
  return new Set(
    stringsIn([job.plan, job.args]).flatMap((text) =>
      rangesOf(text, PLAINLY_VOLATILE).map((range) => text.slice(...range).toLowerCase()),
    ),
  );
}

export function maskingFor(receipt: Receipt, masks: readonly Mask[], maskVolatile: boolean): RunMasking {
  const patterns: RegExp[] = [];
  const targets: Target[] = [];
  for (const mask of masks) {
    if (mask instanceof RegExp) patterns.push(new RegExp(mask, `${mask.flags.replace(/[gy]/g, "")}g`));
    else if (typeof mask === "string") patterns.push(new RegExp(literal(mask), "g"));
    else targets.push(mask);
  }
  const untracked = whyUntracked(targets, receipt.job);
  if (untracked) throw new TypeError(`A mask would hide nothing: ${untracked}. Use a pattern, or another target.`);
  const covered = coveredBy(targets, receipt);
  // Other elements, announcements and titles may repeat what a covered element says.
  const requested = [...patterns, ...repeatsOf(covered.texts)];
  const volatile = maskVolatile ? PLAINLY_VOLATILE : [];
  const given = maskVolatile ? givenIn(receipt) : new Set();
  const isGiven = (match: string): boolean => given.has(match.toLowerCase());
  const text = (original: string): string =>
    replaceRanges(original, [...rangesOf(original, requested), ...rangesOf(original, volatile, isGiven)], MASKED);

  return {
    text,
    rejoin: rejoinMaskedText,
    source: (original) => maskMatches(original, patterns),
    covers: (id) => id !== undefined && covered.ids.has(id),
    hides: ({ id, role, label, actions }) =>
      !actions?.length &&
      (covered.ids.has(id) ? !covered.roots.has(id) : label === MASKED && (role === "text" || role === "paragraph")),
    node(node) {
      const mask = covered.ids.has(node.id) ? (): string => MASKED : text;
      const { label, value, hint, customContent } = node;
      return {
        ...node,
        label: label && mask(label),
        value: value && mask(value),
        hint: hint && mask(hint),
        customContent: customContent?.map((item) => ({ ...item, value: mask(item.value) })),
      };
    },
  };
}
