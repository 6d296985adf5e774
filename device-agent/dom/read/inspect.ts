import type { Semantics } from "../../../src/protocol/node.ts";
import { isEmulated } from "../work/emulation.ts";
import type { ElementBox } from "./box.ts";
import { classify, type Classifier, showsChild } from "./classify.ts";
import { describe } from "./describe.ts";
import { flatParent } from "./flat-tree.ts";
import { unrenderedBox, type PageLookup } from "./names.ts";
import { styleOf } from "./style.ts";

/** What the agent computes for any element, whether or not it is a node of the tree. */
export function inspect(element: Element): Semantics {
  const window = element.ownerDocument.defaultView;
  const emulated = !window || isEmulated(window);
  const classifier: Classifier = { style: (box) => styleOf(box, emulated), isModal: () => false, keeps: () => false };
  const boxes = new Map<Element, ElementBox | undefined>();
  const lookup: PageLookup = {
    boxOf(each) {
      if (!boxes.has(each)) {
        const above = flatParent(each);
        const parent = above && lookup.boxOf(above);
        const drawn = !above || (parent && showsChild(parent, each));
        boxes.set(each, drawn ? classify(each, parent, classifier) : undefined);
      }
      return boxes.get(each);
    },
    labelsOf: ({ node }) =>
      [...(node.getRootNode() as Element).querySelectorAll("label")].filter((label) => label.control === node),
    read() {},
  };
  const boxFor = (each: Element | undefined): ElementBox | undefined =>
    each && (lookup.boxOf(each) ?? unrenderedBox(each, boxFor(flatParent(each))));
  return describe(boxFor(element) as ElementBox, lookup);
}
