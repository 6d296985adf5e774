import { type Box, type ElementBox, hasWords, isElementBox, TEXT, walk } from "./box.ts";
import { isText } from "./flat-tree.ts";
import { VisibilityMeter } from "./visibility.ts";

/** With no layout to measure, only the dialog's own style can show that it is put away. */
function isStyledShut({ node }: ElementBox): boolean {
  const style = node.ownerDocument.defaultView?.getComputedStyle(node);
  return (
    style?.opacity === "0" || /^translate[XY]?\((0\w*, *)?-?1\d\d(%|v[wh])|^scale\(0\)/.test(style?.transform ?? "")
  );
}

/**
 * Whether a dialog that declares `aria-modal` is transparent or off the screen, as drawers often are while they are
 * closed. Its content decides, because the dialog element may be a wrapper that has no size, or that fills the screen.
 */
export function isShut(dialog: ElementBox, emulated: boolean): boolean {
  if (emulated) return isStyledShut(dialog);
  const meter = new VisibilityMeter();
  let empty = true;
  const isInView = (box: Box): boolean => {
    const isContent = isElementBox(box)
      ? !box.hidden && (box.textConsumed || box.hidesChildren)
      : box.kind === TEXT && isText(box.node) && hasWords(box.text);
    if (!isContent) return false;
    empty = false;
    return (isElementBox(box) ? meter.ofElement(box.node) : meter.ofText(box.node)) === "inView";
  };
  const nothingInView = walk(dialog, (box) => (isInView(box) ? "stop" : undefined));
  return nothingInView && (!empty || meter.ofElement(dialog.node) !== "inView");
}
