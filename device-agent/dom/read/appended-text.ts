// An app that streams text adds a node to one paragraph for each word. Joining all of that paragraph's pieces again
// for each word would be quadratic, so a flush that only adds text at the end of a run extends the run in place.
import {
  type Box,
  closest,
  collapseSpace,
  contains,
  type ElementBox,
  hasWords,
  INLINE,
  isNode,
  TEXT,
  walk,
} from "./box.ts";
import { pieceBeside } from "./order.ts";

export interface AppendedText {
  /** The last piece with words that the run had before. */
  readonly last: Box;
  readonly pieces: readonly Box[];
  /** What the run's label gains. */
  readonly text: string;
  /** The nearest node around the run. */
  readonly holder: ElementBox | undefined;
}

/** The text that this flush added to the end of one run, if that is all that it did. Boxes from `freshFrom` on are new. */
export function findAppendedText(editPoints: ReadonlySet<Box>, freshFrom: number): AppendedText | undefined {
  const added = new Set<Box>();
  const isNewInline = (box: Box): boolean => {
    if (box.kind === TEXT) added.add(box);
    return box.serial >= freshFrom && !box.destroyed && box.kind <= INLINE;
  };
  for (const box of editPoints) {
    if (!isNewInline(box) || !walk(box, (inner) => (isNewInline(inner) ? undefined : "stop"))) return undefined;
  }
  const [first] = added;
  if (!first) return undefined;
  const pieces: Box[] = [];
  for (let at: Box | undefined = first; at; at = pieceBeside(at, "next"))
    if (!added.has(at) || !pieces.push(at)) return undefined;
  let last = pieceBeside(first, "prev");
  let gap = "";
  for (; last && !hasWords(last.text); last = pieceBeside(last, "prev")) gap = last.text + gap;
  if (!last || pieces.length < added.size || last.serial >= freshFrom) return undefined;

  const holder = closest(last, isNode);
  const container = last.run?.container ?? (holder?.absorbed && holder.content ? holder : undefined);
  if (!container || !pieces.every((piece) => contains(container, piece) && closest(piece, isNode) === holder))
    return undefined;
  // The letter stands for the old text, so that white space between that and the new is kept.
  const trailing = /[\t\n\f\r ]$/.test(last.text) ? " " : "";
  const text = collapseSpace(`x${trailing}${gap}${pieces.map((piece) => piece.text).join("")}`).slice(1);
  // A no-break space and the like are not words, and yet are in the label already.
  return /[^\t\n\f\r ]/.test(gap) || (text && !hasWords(text)) ? undefined : { last, pieces, text, holder };
}

/** Whether no text comes after `piece` inside `box`. */
export function endsWith(box: Box, piece: Box): boolean {
  for (let at: Box | undefined = piece; at && at !== box; at = at.parent) {
    for (let next = at.next; next; next = next.next) if (next.first || next.text) return false;
  }
  return true;
}
