import type { Point } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { flatContains } from "../read/flat-tree.ts";
import { hasLayout, ancestryOf, viewOf } from "./elements.ts";
import { type Aim, hitAt } from "./geometry.ts";
import { moveTo } from "./pointer.ts";
import { Press } from "./press.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";

/** The copy of a removed element that a re-render has put in its place. */
function twinOf(ancestry: readonly Element[], point: Point): Element | undefined {
  const [gone] = ancestry;
  const home = ancestry.find((element) => element.isConnected);
  if (!gone || !home) return undefined;
  // Text tells two copies apart, so an icon is compared by way of its button.
  const says = (element: Element): string => element.textContent + (element.getAttribute("aria-label") ?? "");
  const model = ancestry.find((element) => !element.isConnected && says(element)) ?? gone;
  const like = (element: Element): boolean => element.localName === model.localName && says(element) === says(model);
  if (hasLayout(viewOf(home))) {
    const hit = hitAt(home.ownerDocument, point);
    return ancestryOf(hit).some(like) ? hit : undefined;
  }
  const twins = [...(home.shadowRoot ?? home).querySelectorAll(model.localName)].filter(like);
  return twins.length === 1 ? twins[0] : undefined;
}

/** False also where there is no telling, as in jsdom. */
function isDrawn(element: Element): boolean {
  return hasLayout(viewOf(element)) && element.checkVisibility?.({ visibilityProperty: true });
}

/** Presses and releases. `hold` runs while the pointer is down. */
export async function click(state: ActorState, at: Aim, finger = false, hold = clock.yieldTask): Promise<void> {
  let aim = at;
  let ancestry = ancestryOf(aim.target);
  /** Follows the element through a re-render that fell between two of our events. */
  const follow = (): boolean => {
    const target = aim.target.isConnected ? aim.target : twinOf(ancestry, aim);
    if (target && target !== aim.target) [aim, ancestry] = [{ ...aim, target }, ancestryOf(target)];
    return !!target;
  };

  if (!finger) {
    await moveTo(state, aim);
    await clock.yieldTask();
    if (!follow()) {
      // Hovering may swap a part of the control, such as its icon, for another.
      const target = hasLayout(state.window) ? hitAt(aim.target.ownerDocument, aim) : undefined;
      const home = ancestry.find((element) => element.isConnected);
      if (
        !target ||
        !home ||
        !flatContains(home, target) ||
        !state.reader.nodeOf(state.reader.nearestId(home))?.actions
      ) {
        throw new ActionRefused("the element went away as the pointer reached it", "elementNotFound");
      }
      [aim, ancestry] = [{ ...aim, target }, ancestryOf(target)];
    }
  }
  const press = new Press(state, aim.target, finger);
  const drawn = isDrawn(aim.target);
  const remains = (element: Element): boolean => element.isConnected && (!drawn || isDrawn(element));
  try {
    await press.down(aim);
    // What the press itself removes or hides gets no click from a real mouse either.
    const survived = remains(aim.target);
    await hold();
    if (survived && follow()) return await press.up(aim, true, aim.target);
    const home = ancestry.find(remains);
    const inControl = home && state.reader.nodeOf(state.reader.idOf(home) ?? 0)?.actions;
    if (home) await press.up({ ...aim, target: home }, !!inControl, home);
  } finally {
    press.end();
  }
}
