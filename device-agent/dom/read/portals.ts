// Finds what an app has put on top of its page without giving it the role of a dialog or a popup.
import { type Box, type ElementBox, isElementBox } from "./box.ts";

const LANDMARKS = "main,[role=main],h1";

/** How many wrappers a cover may have. */
const COVER_DEPTH = 3;

export function holdsMain({ node }: ElementBox): boolean {
  return node.matches(LANDMARKS) || node.querySelector(LANDMARKS) !== null;
}

function positionOf({ node }: ElementBox): string {
  return node.ownerDocument.defaultView?.getComputedStyle(node).position ?? "";
}

export function floats(box: ElementBox): boolean {
  return /absolute|fixed/.test(positionOf(box));
}

/**
 * The elements that opened on top of the page after the flush numbered `opened`, whatever their role: new
 * elements at the end of the body, and new positioned elements in the body or at the end of one of its
 * children.
 */
export function portalsSince(opened: number, body: ElementBox): ElementBox[] {
  const found: ElementBox[] = [];
  let atEnd = true;
  for (let box = body.last; box; box = box.prev) {
    if (box.destroyed || !isElementBox(box) || box.hidden) continue;
    atEnd &&= box.shownSince > opened;
    if (box.shownSince > opened) {
      if (atEnd || floats(box)) found.push(box);
      continue;
    }
    for (let child = box.last; child; child = child.prev) {
      if (child.destroyed || !isElementBox(child) || child.hidden) continue;
      if (child.shownSince <= opened) break;
      if (floats(child)) found.push(child);
    }
  }
  return found;
}

/**
 * A fixed box that has come since the flush numbered `since`, beside the hidden page: an error box or a spinner.
 * `holders` are the hidden elements and their ancestors. A box with main content of its own is the next screen.
 */
export function findCover(parent: Box, holders: ReadonlySet<Box>, since: number, depth = 0): ElementBox | undefined {
  for (let box = parent.last; box; box = box.prev) {
    if (box.destroyed || !isElementBox(box) || box.hidden || box.markedHidden) continue;
    const isHolder = holders.has(box);
    if (!isHolder && box.shownSince > since && positionOf(box) === "fixed" && !holdsMain(box)) return box;
    const inner = depth < COVER_DEPTH ? findCover(box, holders, since, isHolder ? 0 : depth + 1) : undefined;
    if (inner) return inner;
  }
  return undefined;
}
