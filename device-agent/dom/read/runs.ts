import { BLOCK, type Box, closest, contains, type ElementBox, hasWords, NODE, TEXT, tidy, walk } from "./box.ts";
import { pieceBeside } from "./order.ts";

/** A status's value is given up beyond this many pieces, so that adding to a long log stays cheap. */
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
export function homeOf(worded: readonly Box[]): ElementBox {
  const last = worded.at(-1);
  return closest(worded[0]?.parent, (each) => contains(each, last)) as ElementBox;
}

export interface Content {
  readonly text: string;
  /** The pieces that are more than white space. */
  readonly worded: readonly Box[];
}

/** A box's content, if that is only text: one run, or with `several` any runs and paragraphs. */
export function textUnder(box: Box, several?: boolean): Content | undefined {
  const worded: Box[] = [];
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
      if (worded.length > 0 && block !== previous) {
        if (!several || worded.length > LONGEST_VALUE) return "stop";
        text += " ";
      }
      worded.push(each);
    }
    text += each.text;
    return undefined;
  });
  return whole && worded.length > 0 ? { text: tidy(text), worded } : undefined;
}
