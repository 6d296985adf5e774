// The interface as text. A row takes one line, and a target is spelled only where it can't be guessed.
import { printString } from "../../plan/print.ts";
import { describeElement, isNoise } from "../../reporters/elements.ts";
import { inert, quote } from "../../reporters/inert.ts";
import type { Device } from "../../runtime/device.ts";
import { screenOf } from "../../runtime/screen.ts";
import { Capture, type ListedElement, MAX_ELEMENTS, MAX_PER_CONTAINER, type Omission } from "./capture.ts";

export interface Outlined {
  readonly screen: string;
  readonly detail: "summary" | "full";
  readonly elements: readonly ListedElement[];
  readonly omitted: readonly Omission[];
}

/** The whole interface as the mirror has it now, with a target for each control and with secrets masked. */
export function summaryOf(device: Device): Outlined {
  const capture = new Capture(device, (node) => Boolean(node.actions ?? node.scrollable));
  capture.add(device.mirror.roots());
  const { elements, omitted } = capture;
  return device.redact({ screen: screenOf(device.mirror).title, detail: "summary", elements, omitted });
}

const ROWS = new Set(["listitem", "row"]);
const PLAIN = new Set(["text", "paragraph", "cell"]);
const MEANINGLESS = new Set(["generic", "group", "rowgroup", "paragraph", "cell"]);
const LONGEST_ROW = 16;
const LIKEWISE = "^";

function facts(element: ListedElement, full: boolean): string {
  const { role, label, identifier, rowCount, actions = [], rotors = [], customContent = [] } = element;
  const described = describeElement(element);
  const plain = !full && label && PLAIN.has(role) && actions.length === 0;
  return [
    plain ? quote(label) + described.slice(quote(label).length).replace(/^ \w+/, "") : described,
    full && identifier && `id ${quote(identifier)}`,
    rowCount !== undefined && `${rowCount} rows`,
    element.scrollable && "scrolls",
    element.unreadable && "unreadable",
    element.focused && "focused",
    ...actions.map((action) => typeof action !== "string" && `action ${quote(action.custom)}`),
    ...rotors.map((rotor) => `rotor ${quote(rotor)}`),
    ...customContent.map((item) => (full || item.isImportant) && `${quote(item.label)}: ${quote(item.value)}`),
  ]
    .filter(Boolean)
    .join(" ");
}

/** The elements inside the one at `index`, if they are few enough to share its line. */
function inlineAfter(elements: readonly ListedElement[], index: number): readonly ListedElement[] {
  const head = elements[index];
  if (!head) return [];
  let end = index + 1;
  while ((elements[end]?.depth ?? -1) > head.depth && (end - index <= LONGEST_ROW || elements[end]?.closed)) end++;
  const inside = elements.slice(index + 1, end);
  if ((elements[end]?.depth ?? -1) > head.depth) return [];
  const isRow = ROWS.has(head.role) && !inside.some(({ role }) => ROWS.has(role));
  return isRow || inside.every(({ closed }) => closed) ? inside : [];
}

/** A status or a group holds its text both as its value and as its child. Once is enough. */
function repeatsValue({ role, label, depth, actions }: ListedElement, previous: ListedElement | undefined): boolean {
  return role === "text" && !actions && previous?.depth === depth - 1 && previous.value === label;
}

function omissionLine({ reason, container, count }: Omission): string {
  const where = container === undefined ? "" : ` in ${container}`;
  if (reason === "scrollLimit") return `… maybe more${where}: the search stopped before the end.`;
  const limit = reason === "totalLimit" ? `${MAX_ELEMENTS} in all` : `${MAX_PER_CONTAINER} a scroll container`;
  return `… ${count} more${where}, past the limit of ${limit}. Ask for a subtree to see them.`;
}

/** `explainsTargets` adds the sentence that says how to write a target, which a caller needs only once. */
export function outline(
  { screen, detail, elements, omitted }: Outlined,
  indent: string,
  explainsTargets = true,
): string {
  const full = detail === "full";
  /** The targets of earlier rows, with the row's own text taken out. */
  const patterns = new Set<string>();
  let abbreviated = false;

  const word = (element: ListedElement, row: readonly ListedElement[] = []): string => {
    const { target, label, actions, scrollable } = element;
    const guessable = target === `label(${printString(label ?? "")})`;
    if (target === undefined || (!full && (guessable || !(actions || scrollable)))) return facts(element, full);
    const key = row.find((other) => other.label && target.includes(`having(label(${printString(other.label)}))`));
    const pattern = key?.label && target.replace(printString(key.label), () => `#${row.indexOf(key)}`);
    const again = pattern !== undefined && patterns.has(pattern);
    if (pattern) patterns.add(pattern);
    abbreviated ||= again;
    return `${facts(element, full)} ${again ? LIKEWISE : `→ ${inert(target)}`}`;
  };
  const silent = (element: ListedElement): boolean =>
    isNoise(element) && MEANINGLESS.has(element.role) && !element.scrollable && !(full && element.identifier);

  const lines: string[] = [];
  /** The depths of the open elements that have a line. */
  const open: number[] = [];
  for (let index = 0, offscreen = false; index < elements.length; index++) {
    const element = elements[index];
    if (!element) continue;
    // A wrapper with no line still ends its earlier siblings, or its contents would be indented under one of them.
    while ((open.at(-1) ?? -1) >= element.depth) open.pop();
    if (silent(element) || (!full && repeatsValue(element, elements[index - 1]))) continue;
    if (element.offscreen && !offscreen) lines.push("Found by scrolling:");
    offscreen ||= element.offscreen === true;
    const inside = full ? [] : inlineAfter(elements, index);
    // A cell that is named by the control inside it would say the same twice.
    const parts = inside.filter(
      (part, at) =>
        !silent(part) &&
        !(PLAIN.has(part.role) && inside[at + 1]?.label === part.label && (inside[at + 1]?.depth ?? 0) > part.depth),
    );
    const rest = parts.map((part) => (part.closed ? quote(part.label ?? "") : word(part, parts))).join(" | ");
    const bare = ROWS.has(element.role) && facts(element, full) === element.role;
    const head = bare && !full ? "-" : word(element) + (rest && ":");
    lines.push(`${indent.repeat(open.length)}${head}${rest && ` ${rest}`}`);
    open.push(element.depth);
    index += inside.length;
  }

  const legend = [
    !full && explainsTargets && `A control's target is label("its name") unless → gives one.`,
    abbreviated && `${LIKEWISE} is the target above, with this row's text.`,
  ];
  const heading = [`Screen ${quote(screen)}.`, ...legend].filter(Boolean).join(" ");
  return [heading, ...lines, ...omitted.map(omissionLine).map(inert)].join("\n");
}
