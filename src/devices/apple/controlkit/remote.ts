// tvOS has no touch: an element is reached by moving focus with the remote.
import { type Direction, directions } from "../../../protocol/input.ts";
import { ancestorsOf, centreOf, type Item } from "../capture.ts";
import type { ActionContext } from "../driver.ts";
import { StepRefused } from "../errors.ts";
import type { Runner } from "./runner.ts";
import type { Source } from "./tree.ts";

/** Whether pressing Select would act on the item: it has focus, or it is plain text inside the element that has. */
function hasFocus(item: Item, focus: Item | undefined): boolean {
  return item === focus || (!item.semantics.actions && focus !== undefined && ancestorsOf(item).includes(focus));
}

/**
 * Presses arrow buttons until the target has focus. Only tvOS knows where a press leads, so from each element this
 * tries the untried direction that points most nearly at the target.
 */
export async function moveFocus(runner: Runner, action: ActionContext<Source>): Promise<void> {
  const tried = new Set<string>();
  for (let item = action.subject(); item; item = action.subject()) {
    const { focus } = action.tree;
    if (hasFocus(item, focus)) {
      if (tried.size === 0) return;
      // Read the tree once more, since focus may still be moving and end on another element.
      await action.look("scroll");
      if (hasFocus(action.subject() ?? item, action.tree.focus)) return;
      continue;
    }
    const [from, to] = [focus ? centreOf(focus.source.rect) : { x: 0, y: 0 }, centreOf(item.source.rect)];
    const gain: Record<Direction, number> = {
      up: from.y - to.y,
      down: to.y - from.y,
      left: from.x - to.x,
      right: to.x - from.x,
    };
    const ways = [...directions].sort((a, b) => gain[b] - gain[a]);
    const button = ways.find((way) => !tried.has(`${focus?.id} ${way}`));
    if (!button) throw new StepRefused("The remote can't move focus to the element.");
    tried.add(`${focus?.id} ${button}`);
    action.left();
    await runner.perform("io.button", { button });
    await action.look("scroll");
  }
}
