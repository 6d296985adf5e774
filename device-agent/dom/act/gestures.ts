import type { Direction, Edge, Input, Point, Spot } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { flatClosest, flatContains } from "../read/flat-tree.ts";
import { type ActionCall, bringIntoView, type Perform } from "./actionability.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";
import { describeCover, findAim, subjectOf } from "./aim.ts";
import { click, type Pressable, pressOn } from "./click.ts";
import { draggableOf } from "./drag-and-drop.ts";
import { ancestryOf, findAll, hasLayout, styleOf } from "./elements.ts";
import { EmulatedPointer } from "./emulated-pointer.ts";
import { nextFrame, pause } from "./events.ts";
import { type Aim, aimAt, outerPoint, pointIn } from "./geometry.ts";
import type { Subject } from "./hit-test.ts";
import { whileHolding } from "./keyboard.ts";
import { fingerOf, mouseOf } from "./mouse.ts";
import type { Pointer } from "./pointer.ts";
import { scrollBy, scrollerOf, scrolls } from "./scrollers.ts";

type Given<Kind> = ActionCall<Input & { kind: Kind }>;

const WAYS: Record<Direction, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};
const STEPS = 10;

/** A spot as a point of the agent's viewport. */
function pointOf({ state, reached }: ActionCall<unknown>, spot: Spot | undefined): Point {
  if (spot && !hasLayout(state.window)) throw new ActionRefused("a point on the screen needs a real browser's layout");
  if (spot && "point" in spot) return spot.point;
  const { x, y } = spot?.unit ?? { x: 0.5, y: 0.5 };
  if (!reached) return { x: state.window.innerWidth * x, y: state.window.innerHeight * y };
  if (!spot) return outerPoint(state.window, reached.aim);
  return outerPoint(state.window, { target: reached.element, ...pointIn(reached.element, { x, y }) });
}

/** Where a gesture begins: on its element, or on whatever is at a point of the screen. */
function startOf(call: ActionCall<unknown>, spot: Spot | undefined): Pressable {
  const point = pointOf(call, spot);
  if (call.reached && !(spot && "point" in spot)) return call.reached;
  const aim = aimAt(call.state.window.document, point);
  if (!aim) throw new ActionRefused(`the point (${point.x}, ${point.y}) is outside the viewport`, "elementNotFound");
  return { aim, subject: { element: aim.target, texts: [], at: point } };
}

/** Waits, but not past the request's end. */
async function hold({ context }: ActionCall<unknown>, ms: number): Promise<void> {
  for (const end = clock.now() + ms; clock.now() < end; await pause(Math.min(50, end - clock.now()))) {
    if (!context.live()) throw new ActionRefused("time ran out during the gesture");
  }
}

export function tap(call: Given<"tap" | "longPress">): Perform {
  const { input } = call;
  const start = startOf(call, input.at);
  return () => click(call, start, input.kind === "longPress" ? { hold: () => hold(call, input.durationMs) } : {});
}

/** Moves along a line, a frame or more for each part. */
async function travel(
  call: ActionCall<unknown>,
  from: Point,
  to: Point,
  ms: number,
  move: (point: Point) => Promise<unknown>,
): Promise<void> {
  for (let step = 1; step <= STEPS; step++) {
    const part = step / STEPS;
    const point = { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
    await Promise.all([move(point), hold(call, ms / STEPS), nextFrame(call.state.window)]);
  }
}

/** A swipe is a finger's: it also scrolls, unless the page keeps it from that. */
export function swipe(call: Given<"swipe">): Perform {
  const { state, input, reached } = call;
  const { window } = state;
  const pressable = startOf(call, input.from);
  const start = pressable.aim;
  const from = outerPoint(window, start);
  let to: Point;
  if ("direction" in input.to) {
    const way = WAYS[input.to.direction];
    const box = reached?.element.getBoundingClientRect();
    const far = (size = 400): number => Math.max(100, Math.min(size * 0.6, 600));
    to = { x: from.x + way.x * far(box?.width), y: from.y + way.y * far(box?.height) };
  } else to = pointOf(call, input.to);
  const at = (point: Point): Aim => ({
    target: start.target,
    x: start.x + point.x - from.x,
    y: start.y + point.y - from.y,
  });

  return async () => {
    const finger = fingerOf(call, true);
    try {
      await pressOn(call, finger, pressable);
      await travel(call, from, to, input.durationMs ?? 150, (point) => finger.move(at(point)));
      const axis = Math.abs(to.x - from.x) > Math.abs(to.y - from.y) ? "x" : "y";
      const pans = new RegExp(`auto|manipulation|pan-${axis}`);
      const stop = flatClosest(start.target, (each) => !pans.test(styleOf(each).touchAction) || scrolls(each, axis));
      // A real finger has scrolled by itself.
      if (finger instanceof EmulatedPointer && finger.defaultAllowed && stop && pans.test(styleOf(stop).touchAction)) {
        scrollBy(stop, axis, from[axis] - to[axis]);
        await nextFrame(window);
      }
      await finger.up();
    } finally {
      finger.dispose();
    }
  };
}

export function drag(call: Given<"drag">): Perform | undefined {
  const { state, input, request } = call;
  const { window, real } = state;
  const pressable = startOf(call, input.from);
  const start = pressable.aim;
  const onto = request.onto ? subjectOf(state, request.onto) : undefined;
  if (request.onto && !onto) return undefined;
  // Measured before the press, since a sortable list moves its rows out of the way.
  const seen = onto && findAim(state, onto, false);
  const known = onto ? seen && "target" in seen && outerPoint(window, seen) : pointOf(call, input.to);

  if (onto && !known) checkReachable(state, onto, call.reached?.element);
  const end = async (subject: Subject): Promise<Point> => {
    bringIntoView(state, subject);
    await nextFrame(window);
    const { x, y, width, height } = subject.element.getBoundingClientRect();
    const found = findAim(state, subject, true);
    // What is dragged may lie over the place.
    return outerPoint(
      window,
      "target" in found ? found : { target: subject.element, x: x + width / 2, y: y + height / 2 },
    );
  };

  if (!hasLayout(window) && !(onto && draggableOf(start.target))) {
    throw new ActionRefused("only HTML drag and drop works without a real browser's layout");
  }
  const pull = async (mouse: Pointer): Promise<void> => {
    if (onto && !hasLayout(window)) {
      const aim = { target: onto.element, x: 0, y: 0 };
      for (const each of [start, aim, aim]) await mouse.move(each).then(clock.yieldTask);
      return;
    }
    const move = (point: Point): Promise<unknown> =>
      mouse.move(aimAt(window.document, point) ?? { ...point, target: window.document.documentElement });
    const from = outerPoint(window, start);
    await nextFrame(window);
    // Libraries start a drag only after a few pixels, and the place to drop on may be off screen.
    if (!known) await move({ x: from.x + 12, y: from.y + 12 });
    const to = known || (await end(onto as Subject));
    await travel(call, from, to, input.durationMs ?? 0, move);
    // A drop zone hears `dragover` only on the move after the one that entered it.
    await move(to);
    await hold(call, 60);
  };

  return () =>
    whileHolding(state, input.holding, async (held) => {
      const needsEmulation = real && !real.driver.dragsAndDrops && draggableOf(start.target);
      const mouse = needsEmulation ? new EmulatedPointer(call, false, held) : mouseOf(call, held);
      try {
        await pressOn(call, mouse, pressable);
        await pull(mouse).finally(() => mouse.up());
      } finally {
        mouse.dispose();
      }
    });
}

/** Refuses a place to drop on that no scrolling uncovers, and leaves the page scrolled as it was. */
function checkReachable(state: ActorState, onto: Subject, dragged: Element | undefined): void {
  const places = ancestryOf(onto.element).map((at) => ({ at, left: at.scrollLeft, top: at.scrollTop }));
  const { found } = bringIntoView(state, onto);
  for (const { at, left, top } of places) at.scrollTo?.({ left, top, behavior: "instant" });
  if ("target" in found || (dragged && typeof found.by !== "string" && flatContains(dragged, found.by))) return;
  throw new ActionRefused(`the place to drop on is covered by ${describeCover(state, found)}`, "elementCovered");
}

/** Scrolls the scroller at, in or around the element; with none, the page's or its largest. */
export function scroll({ state, reached, input }: Given<"scroll" | "scrollToEdge">): Perform {
  const side: Direction | Edge = input.kind === "scroll" ? input.direction : input.edge;
  const axis = /left|right/.test(side) ? "x" : "y";
  const root = reached?.element ?? state.reader.layers().at(-1) ?? state.window.document.documentElement;
  const area = (element: Element): number => element.clientWidth * element.clientHeight;
  const inside = findAll(root, (each) => scrolls(each, axis) && state.reader.isExposed(each));
  const scroller = (inside[0] === root ? root : inside.sort((a, b) => area(b) - area(a))[0]) ?? scrollerOf(root, axis);
  if (!scroller) throw new ActionRefused(`nothing here scrolls ${axis === "x" ? "sideways" : "up or down"}`);
  const screen = axis === "x" ? scroller.clientWidth : scroller.clientHeight;
  const whole = axis === "x" ? scroller.scrollWidth : scroller.scrollHeight;
  const distance = input.kind === "scroll" ? screen * 0.9 : whole;
  return () => {
    scrollBy(scroller, axis, /down|bottom|right/.test(side) ? distance : -distance);
    return nextFrame(state.window);
  };
}
