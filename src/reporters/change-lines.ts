// A step's changes as lines: its outcome first, each thing once, and a count for what is too much to read.
import type { Change, StepReceipt } from "../runtime/receipt.ts";
import { describeChange, roleWord } from "./elements.ts";
import { fingerprint } from "./fingerprint.ts";
import { plural } from "./inert.ts";
import { type Line, MARKS } from "./model.ts";
import { MASKED, maskMatches, NOT_DIGESTED } from "./volatile.ts";
import { withoutLocalDetails } from "./local-details.ts";

/**
 * `brief` is for review. `full` is for someone who has to find their way: after a failure, or at the command line.
 * `itemised` has the lines of `brief`, and each count also holds the lines that it stands for.
 */
export type Detail = "brief" | "itemised" | "full";

/** How much a step shows of one kind of change. */
interface Allowance {
  /** Up to this many are all listed. */
  readonly listed: number;
  /** Past that, this many from the start are listed. */
  readonly first: number;
  /** So is any role with no more than this many, so that one new button shows among a thousand new rows. */
  readonly rare: number;
  /** The rest are counted only if they pass this test. The others are left out without a trace. */
  readonly counts?: (item: Item) => boolean;
}

/** Links and bare dates don't count. A digest of them would change with each new item in a menu, and with the month. */
function isPageContent({ role, text }: Item): boolean {
  return role !== "link" && !maskMatches(text, NOT_DIGESTED).startsWith(`"${MASKED}"`);
}

const FULL: Allowance = { listed: 60, first: 3, rare: 12 };
const BRIEF: Readonly<Record<Change["kind"] | "outcome" | "newScreen", Allowance>> = {
  outcome: { listed: 12, first: 6, rare: 2 },
  added: { listed: 8, first: 3, rare: 1 },
  removed: { listed: 5, first: 2, rare: 0 },
  updated: { listed: 12, first: 3, rare: 2 },
  moved: { listed: 12, first: 3, rare: 0 },
  newScreen: { listed: 6, first: 0, rare: 0, counts: isPageContent },
};

/** The roles that say what a screen or panel is, and what it has to tell. */
const HEADLINES = new Set(["header", "alert", "status", "dialog", "alertdialog"]);

interface Item {
  readonly kind: Change["kind"];
  readonly role: string;
  readonly text: string;
  readonly isNamed: boolean;
  /** How many changes read just the same. */
  count: number;
}

/**
 * Leaves out what says the same twice: text that is its parent's name or value, a cell that is named by the
 * control inside it, and the new value of a status or log whose news was also announced.
 */
export function withoutRepeats({ changes = [], announcements = [] }: StepReceipt): Change[] {
  const elements = changes.flatMap((change) => ("before" in change ? [change.before, change.element] : change.element));
  const said = new Set(elements.flatMap(({ id, label, value }) => [`${id} ${label}`, `${id} ${value}`]));
  const saidInside = new Set(elements.flatMap(({ parent, label, actions }) => (actions ? `${parent} ${label}` : [])));
  const announced = new Set(announcements.map(({ node, text }) => `${node} ${text}`));
  const speakers = new Set(announcements.map(({ node }) => node));
  return changes.filter((change) => {
    const { id, parent, label, value, actions } = change.element;
    if (change.outcome || change.kind === "moved") return true;
    if (change.kind === "updated") {
      const apartFromValue = { ...change, before: { ...change.before, value } };
      // A log's value is its whole history, which differs from run to run if its old entries expire.
      const isAnnounced = change.element.role === "log" ? speakers.has(id) : announced.has(`${id} ${value}`);
      // The value of a field is news even when it is read out.
      return Boolean(actions) || !isAnnounced || describeChange(apartFromValue) !== undefined;
    }
    const role = roleWord(change.element);
    return role === "text"
      ? !said.has(`${parent} ${label}`)
      : !role.endsWith("cell") || !saidInside.has(`${id} ${label}`);
  });
}

function itemsOf(changes: readonly Change[]): Item[] {
  return changes.flatMap((change) => {
    const { kind, element } = change;
    const text = describeChange(change);
    const isNamed = Boolean(element.label ?? element.value);
    return text === undefined
      ? []
      : { kind, role: roleWord(element), text: withoutLocalDetails(text), isNamed, count: 1 };
  });
}

/** An element that goes and one that comes are no change if they read the same, as a paragraph and a run of text do. */
function withoutLookalikes(changes: readonly Change[]): readonly Change[] {
  const isPlain = ({ outcome, element }: Change): boolean => !outcome && roleWord(element) === "text";
  const gone = new Map<string | undefined, Change[]>();
  for (const change of changes) {
    if (change.kind === "removed" && isPlain(change) && !gone.get(change.element.label)?.push(change))
      gone.set(change.element.label, [change]);
  }
  const paired = new Set<Change>();
  for (const change of changes) {
    const twin = change.kind === "added" && isPlain(change) && gone.get(change.element.label)?.pop();
    if (twin) paired.add(twin).add(change);
  }
  return changes.filter((change) => !paired.has(change));
}

/** Changes that read the same become one. New elements have to be neighbours for that, since their order matters. */
function withCounts(items: readonly Item[]): Item[] {
  const counted: Item[] = [];
  const removed = new Map<string, Item>();
  for (const item of items) {
    const earlier = item.kind === "removed" ? removed.get(item.text) : counted.at(-1);
    if (earlier?.kind === item.kind && earlier.text === item.text) earlier.count++;
    else {
      counted.push(item);
      if (item.kind === "removed") removed.set(item.text, item);
    }
  }
  return counted;
}

function lineOf({ kind, text, count }: Item): Line {
  return { tone: kind, lead: MARKS[kind], text: count > 1 ? `${text} ×${count}` : text };
}

/** One line for the items that aren't listed. The digest tells them from others of the same number. */
function countLine(kind: Change["kind"], items: readonly Item[], detail: Detail): Line {
  const count = items.reduce((sum, item) => sum + item.count, 0);
  const roles = new Set(items.map(({ role }) => role));
  const texts = items.map((item) => maskMatches(lineOf(item).text, NOT_DIGESTED));
  const digest = fingerprint((kind === "removed" ? texts.sort() : texts).join("\n"));
  const what = plural(count, `more ${roles.size === 1 ? `${[...roles].join()} ` : ""}element`);
  const counted = detail === "itemised" && { counted: items.map(lineOf) };
  return { tone: kind, lead: MARKS[kind], text: `… ${what} (digest ${digest})`, ...counted };
}

/** Picks from too many changes. Alerts come first, then headings, the first few, and those of a rare role. */
function mostTelling(items: readonly Item[], { listed, first, rare }: Allowance): Set<Item> {
  const headlines = items.filter(({ role }) => HEADLINES.has(role));
  headlines.sort((one, other) => Number(one.role === "header") - Number(other.role === "header"));
  const named = items.filter(({ isNamed }) => isNamed);
  const byRole = new Map<string, Item[]>();
  for (const item of named) if (!byRole.get(item.role)?.push(item)) byRole.set(item.role, [item]);
  const ofRareRoles = [...byRole.values()].filter((group) => group.length <= rare).flat();
  return new Set([...new Set([...headlines, ...named.slice(0, first), ...ofRareRoles])].slice(0, listed));
}

/** The items that get no line of their own, and those of them that a count stands for. */
function leftOut(items: readonly Item[], allowance: Allowance): { hidden: Item[]; counted: Item[] } {
  if (items.length <= allowance.listed) return { hidden: [], counted: [] };
  const shown = mostTelling(items, allowance);
  const hidden = items.filter((item) => !shown.has(item));
  const counted = allowance.counts ? hidden.filter(allowance.counts) : hidden;
  // A count of one would take as much room as the item itself.
  return counted.length > 1
    ? { hidden, counted }
    : { hidden: hidden.filter((item) => item !== counted[0]), counted: [] };
}

/** The lines of some items, in their order, and then a count for each kind that has too many. */
function linesOf(items: readonly Item[], detail: Detail, allowanceFor: (kind: Change["kind"]) => Allowance): Line[] {
  const byKind = [...new Set(items.map(({ kind }) => kind))].map((kind) => {
    const ofKind = items.filter((item) => item.kind === kind);
    return { kind, ...leftOut(ofKind, allowanceFor(kind)) };
  });
  const allHidden = new Set(byKind.flatMap(({ hidden }) => hidden));
  return [
    ...items.filter((item) => !allHidden.has(item)).map(lineOf),
    ...byKind.flatMap(({ kind, counted }) => (counted.length > 0 ? countLine(kind, counted, detail) : [])),
  ];
}

export function changeLines(step: StepReceipt, detail: Detail): Line[] {
  const changes = withoutLookalikes(withoutRepeats(step));
  const opensDialog = changes.some(({ kind, element }) => kind === "added" && element.role.endsWith("dialog"));
  const isNewScreen = step.screen !== undefined && step.screen.from !== step.screen.to && !opensDialog;
  // An element of a new screen that has the name of one on the last screen is no update of it.
  const asShown = (change: Change): Change =>
    isNewScreen && change.kind === "updated" && change.before.id !== change.element.id
      ? { ...change, kind: "added" }
      : change;
  const allowanceFor = (kind: keyof typeof BRIEF): Allowance =>
    detail === "full" ? FULL : BRIEF[isNewScreen && kind === "added" ? "newScreen" : kind];
  const items = (test: (change: Change) => unknown): Item[] => withCounts(itemsOf(changes.filter(test).map(asShown)));
  return [
    ...linesOf(
      items(({ outcome }) => outcome),
      detail,
      () => allowanceFor("outcome"),
    ),
    ...linesOf(
      items(({ outcome, kind }) => !outcome && kind === "removed"),
      detail,
      allowanceFor,
    ),
    ...linesOf(
      items(({ outcome, kind }) => !outcome && kind !== "removed"),
      detail,
      allowanceFor,
    ),
  ];
}
