import { ariaElements } from "./aria.ts";
import { type ElementBox, inReadingOrder, NODE } from "./box.ts";
import type { BoxTree } from "./boxes.ts";

/** Sets the `owner` of each node that `aria-owns` moves. The result maps each of them to the owned node before it. */
export function findOwned(owners: ReadonlySet<ElementBox>, tree: BoxTree): Map<ElementBox, ElementBox | undefined> {
  const found = new Map<ElementBox, ElementBox | undefined>();
  for (const owner of [...owners].sort(inReadingOrder)) {
    if (owner.hidesChildren) continue;
    let previous: ElementBox | undefined;
    for (const element of ariaElements(owner, "Owns")) {
      const box = tree.boxOf(element);
      if (box?.kind !== NODE || box.owner) continue;
      let above: ElementBox | undefined = owner;
      while (above && above !== box) above = above.owner ?? above.parent;
      if (above) continue;
      box.owner = owner;
      found.set(box, previous);
      previous = box;
    }
  }
  return found;
}
