import {
  BLOCK,
  type Box,
  closest,
  contains,
  type ElementBox,
  hasWords,
  NODE,
  TEXT,
  collapseSpace,
  walk,
} from "./box.ts";
import { pieceBeside } from "./order.ts";

/** A status with more pieces of text than this has no value, so that adding to a long log stays cheap. */
const LONGEST_VALUE = 200;

export function blockOf(box: Box): ElementBox | undefined {
  return closest(box.parent, (each) => each.kind >= BLOCK);
}

/** All the pieces of the run that `piece` is in. */
export function piecesAround(piece: Box): Box[] {
  const pieces = [piece];
  for (let at = pieceBeside(piece, "prev"); at; at = pieceBeside(at, "prev")) pieces.push(at);
  pieces.reverse();
  for (let at = pieceBeside(piece, "next"); at; at = pieceBeside(at, "next")) pieces.push(at);
  return pieces;
}

/** The innermost element around all of a run's words. */
export function containerOf(withWords: readonly Box[]): ElementBox {
  const last = withWords.at(-1);
  return closest(withWords[0]?.parent, (each) => contains(each, last)) as ElementBox;
}

export interface Content {
  readonly text: string;
  /** The pieces that are more than white space. */
  readonly withWords: readonly Box[];
}

/** A box's content, if that is only one run of text. With `several`, it may be any number of runs and paragraphs. */
export function textUnder(box: Box, several?: boolean): Content | undefined {
  const withWords: Box[] = [];
  let text = "";
  let block: Box | undefined;
  const whole = walk(box, (each) => {
    if (each.kind !== TEXT) {
      if (each.kind === NODE && !(several && /^(paragraph|generic)$/.test((each as ElementBox).role))) return "stop";
      if (each.kind >= BLOCK) block = undefined;
      return undefined;
    }
    if (hasWords(each.text)) {
      const previous = block;
      block = blockOf(each);
      if (withWords.length > 0 && block !== previous) {
        if (!several || withWords.length > LONGEST_VALUE) return "stop";
        text += " ";
      }
      withWords.push(each);
    }
    text += each.text;
    return undefined;
  });
  return whole && withWords.length > 0 ? { text: collapseSpace(text), withWords } : undefined;
}
