// tvOS has no touch: an element is reached by moving focus with the remote.
import { type Direction, directions } from "../../../protocol/input.ts";
import { ancestorsOf, centreOf, type Item } from "../capture.ts";
import type { Turn } from "../driver.ts";
import { Refusal } from "../errors.ts";
import type { Runner } from "./runner.ts";
import type { Source } from "./tree.ts";

/** Whether Select would go to the item: it has focus, or is a mere caption in what has. */
function hasFocus(item: Item, focus: Item | undefined): boolean {
  return item === focus || (!item.semantics.actions && focus !== undefined && ancestorsOf(item).includes(focus));
}

/** Only the focus engine knows where a press leads, so this tries the likeliest way that it hasn't yet. */
export async function moveFocus(runner: Runner, turn: Turn<Source>): Promise<void> {
  const tried = new Set<string>();
  for (let item = turn.subject(); item; item = turn.subject()) {
    const { focus } = turn.tree;
    if (hasFocus(item, focus)) {
      if (tried.size === 0) return;
      // Focus may still be on its way past.
      await turn.look("scroll");
      if (hasFocus(turn.subject() ?? item, turn.tree.focus)) return;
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
    if (!button) throw new Refusal("The remote can't move focus to the element.");
    tried.add(`${focus?.id} ${button}`);
    turn.left();
    await runner.perform("io.button", { button });
    await turn.look("scroll");
  }
}
