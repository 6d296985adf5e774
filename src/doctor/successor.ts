// What became of one element between a passing run and a failing one.
import { describe } from "../runtime/explain/describe.ts";
import type { Mirror } from "../runtime/mirror.ts";
import { fold } from "../runtime/text.ts";
import { NONE, type NodeId, type TreeNode } from "../protocol/node.ts";
import { type Confidence, type NoRepair, noRepair } from "./diagnosis.ts";
import { childrenIn, isRow, nearestAnchors, type Pairing } from "./pairing.ts";
import { contradiction, likeness, otherMessage, wordChanges, wordsOf } from "./wording.ts";

export interface Successor {
  readonly node: TreeNode;
  readonly confidence: Confidence;
  readonly reasons: readonly string[];
}

/** `rivals` are elements that it could equally be. */
export type SuccessorSearch = Successor | (NoRepair & { readonly rivals?: readonly TreeNode[] });

const KINDS = [
  ["button", "link", "menuitem", "tab"],
  ["checkbox", "switch", "menuitemcheckbox"],
  ["textbox", "searchbox", "combobox", "spinbutton"],
  ["dialog", "alertdialog"],
  ["text", "paragraph", "heading"],
];

/**
 * The scores needed for a suggestion, for `medium` and for `high` confidence, and the lead needed over the runner-
 * up.
 */
const [ENOUGH, MEDIUM, HIGH, LEAD] = [50, 65, 95, 20];

const BASIS_REASONS = {
  identifier: "It has the same identifier.",
  name: "It has the same name and role.",
  content: "It holds the same elements.",
  place: "It has the same name and role, and the same surroundings.",
};

const isText = ({ role }: TreeNode): boolean => role === "text" || role === "paragraph";

function isSameKind(one: TreeNode, other: TreeNode): boolean {
  return one.role === other.role || KINDS.some((kind) => kind.includes(one.role) && kind.includes(other.role));
}

/** The one element that stands exactly where `old` stood, between the same neighbours. */
function standIn(pairing: Pairing, old: TreeNode): TreeNode | undefined {
  const { before, after } = pairing;
  const parent = before.get(old.parent);
  const home = parent && (pairing.now(parent) ?? (isRow(parent) ? undefined : standIn(pairing, parent)));
  if (parent && !home) return undefined;
  const gaps = (siblings: TreeNode[], anchor: (node: TreeNode) => NodeId | undefined): Map<TreeNode, string> => {
    const [left, right] = [nearestAnchors(siblings, anchor, -1), nearestAnchors(siblings, anchor, 1)];
    const free = siblings.filter((node) => anchor(node) === undefined && node.role === old.role);
    return new Map(free.map((node) => [node, `${left.get(node)} ${right.get(node)}`]));
  };
  const olds = gaps(childrenIn(before, old.parent), (node) => pairing.now(node)?.id);
  const news = gaps(childrenIn(after, home?.id ?? NONE), (node) => (pairing.was(node) ? node.id : undefined));
  const [were, are] = [olds, news].map((each) => [...each.keys()].filter((node) => each.get(node) === olds.get(old)));
  return were?.length === are?.length ? are?.[were?.indexOf(old) ?? -1] : undefined;
}

/** Whether the new name belongs to another item of the same list, as "Remove Tea" does beside "Remove Milk". */
function isAnotherItem(mirror: Mirror, old: TreeNode, label: string): boolean {
  const { lost, gained, kept } = wordChanges(old.label ?? "", label);
  if (lost.length === 0 || gained.length === 0 || kept.length === 0) return false;
  return [...mirror.all()].some((peer) => {
    if (peer.id === old.id || peer.role !== old.role || !peer.label) return false;
    const words = wordsOf(peer.label);
    return (
      kept.every((word) => words.includes(word)) &&
      !lost.some((word) => words.includes(word)) &&
      words.length > kept.length
    );
  });
}

/** Whether the element is in a row with different text now, in which case it is another row's control. */
function lostItsRow(pairing: Pairing, old: TreeNode, node: TreeNode): boolean {
  const [row, home] = [pairing.before.ancestorsOf(old).find(isRow), pairing.after.ancestorsOf(node).find(isRow)];
  if (!row || !home) return false;
  const textOf = (mirror: Mirror, { id }: TreeNode, own: TreeNode): string =>
    mirror
      .inReadingOrder(mirror.resolve(mirror.descendantsOf([id]) ?? []))
      .find((each) => each.id !== own.id && each.label && !each.actions)?.label ?? "";
  const [was, now] = [textOf(pairing.before, row, old), textOf(pairing.after, home, node)];
  return fold(was) !== fold(now) && (likeness(was, now) < 0.5 || contradiction(was, now) !== undefined);
}

interface Weighed {
  readonly node: TreeNode;
  readonly score: number;
  readonly reasons: readonly string[];
  /** Why it can't be the same element, whatever its score. */
  readonly objection?: string;
}

function weigh(pairing: Pairing, old: TreeNode, node: TreeNode, inPlace: boolean): Weighed {
  const [from = "", to = ""] = [old.label, node.label];
  const same = from !== "" && fold(from) === fold(to);
  const like = likeness(from, to);
  const near = pairing.shareParent(old, node);
  const clues: [boolean, number, string][] = [
    [same, 65, "It has the same name."],
    [!same && like >= 0.3, 60 * like, "Its name is the old one, reworded."],
    [inPlace, 45, "It stands in the same place, between the same neighbours."],
    [!inPlace && near, 15, "It is in the same container."],
    [old.role === node.role, 10, "It has the same role."],
    [!!old.hint && old.hint === node.hint, 20, "It has the same description."],
    [!!old.value && !old.secret && old.value === node.value, 10, "It has the same value."],
    [!!old.hint && !!node.hint && likeness(old.hint, node.hint) < 0.7, -30, "Its description is another."],
    [
      !!old.identifier &&
        !!node.identifier &&
        !/\d|_r_/.test(old.identifier) &&
        old.identifier !== node.identifier &&
        like < 0.3,
      -30,
      "Its identifier is another.",
    ],
  ];
  const found = clues.filter(([holds]) => holds);
  return { node, score: found.reduce((sum, [, points]) => sum + points, 0), reasons: found.map(([, , why]) => why) };
}

function objectionTo(pairing: Pairing, old: TreeNode, node: TreeNode, given: ReadonlySet<string>): string | undefined {
  const [from = "", to = ""] = [old.label, node.label];
  if (lostItsRow(pairing, old, node)) return "it is in another row";
  if (fold(from) === fold(to)) return undefined;
  if (from && !to) return "it has no name now, which is a fault in the app";
  if (isText(old)) return otherMessage(from, to, given);
  return contradiction(from, to) ?? (isAnotherItem(pairing.before, old, to) ? "it names another item" : undefined);
}

/**
 * The share of the old interface that is still there. If it is small, this is another screen, and any likeness is
 * chance.
 */
function overlap(pairing: Pairing, old: TreeNode): number {
  const { before, after } = pairing;
  const others = [...before.all()].filter((node) => node.label && node.id !== old.id && before.isExposed(node.id));
  const kept = others.filter((node) => after.isExposed(pairing.now(node)?.id ?? -1));
  return others.length < 2 ? 1 : kept.length / others.length;
}

/** `given` are the words that the heist typed or picked. */
export function successorOf(pairing: Pairing, old: TreeNode, given: ReadonlySet<string>): SuccessorSearch {
  const { after } = pairing;
  const [paired, basis] = [pairing.now(old), pairing.basisFor(old)];
  const differs = (node: TreeNode, why: string): SuccessorSearch =>
    noRepair("notTheSame", `${describe(old)} is gone. ${describe(node)} is like it, but ${why}.`);
  if (paired && basis) {
    if (!after.isExposed(paired.id))
      return noRepair("outOfReach", `${describe(paired)} is still there, but behind an overlay.`);
    const objection = objectionTo(pairing, old, paired, given);
    return objection
      ? differs(paired, objection)
      : { node: paired, confidence: "high", reasons: [BASIS_REASONS[basis]] };
  }
  const inPlace = standIn(pairing, old);
  // Only new elements are candidates: one that already stood beside the old element can't have replaced it.
  const fresh = [...after.all()].filter(
    (node) => !pairing.was(node) && isSameKind(old, node) && after.isExposed(node.id),
  );
  const ranked = fresh
    .map((node) => weigh(pairing, old, node, node === inPlace))
    .filter(({ score }) => score >= ENOUGH - LEAD)
    .sort((one, other) => other.score - one.score);
  const [best] = ranked;
  if (overlap(pairing, old) < 0.25 && !(best && best.score >= HIGH)) {
    return noRepair(
      "otherScreen",
      `The app shows another screen than when ${describe(old)} was on it. Look at the steps before.`,
    );
  }
  if (!best || best.score < ENOUGH) return noRepair("removed", `${describe(old)} is gone, and nothing took its place.`);
  const objection = objectionTo(pairing, old, best.node, given);
  if (objection) return differs(best.node, objection);
  const rivals = ranked.filter(({ score }) => score > best.score - LEAD).map(({ node }) => node);
  if (rivals.length > 1) {
    return { ...noRepair("undecidable", `${rivals.length} elements could equally be ${describe(old)}.`), rivals };
  }
  // If another element that has gone fits the candidate as well, there is no telling which of the two it replaced.
  const rival = [...pairing.before.all()].find(
    (other) =>
      other !== old &&
      !pairing.now(other) &&
      isSameKind(other, old) &&
      weigh(pairing, other, best.node, false).score >= Math.min(best.score, HIGH - LEAD) &&
      best.node !== inPlace,
  );
  if (rival) return noRepair("undecidable", `${describe(best.node)} could as well be what was ${describe(rival)}.`);
  const confidence = best.score >= HIGH ? "high" : best.score >= MEDIUM ? "medium" : "low";
  return { node: best.node, confidence, reasons: best.reasons };
}
