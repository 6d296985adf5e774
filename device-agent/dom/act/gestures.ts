import type { Direction, Edge, Input, Point, Spot } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { flatClosest, flatContains } from "../read/flat-tree.ts";
import { bringIntoView, type Perform, type ActionCall } from "./actionability.ts";
import { describeCover, findAim, type Subject, subjectOf } from "./aim.ts";
import { click } from "./click.ts";
import { findAll, hasLayout, ancestryOf, styleOf, viewOf } from "./elements.ts";
import { runMicrotasks, fire, nextFrame, pause } from "./events.ts";
import { type Aim, aimAt, outerPoint } from "./geometry.ts";
import { coordinates, moveMouse, moveTo } from "./pointer.ts";
import { Press } from "./press.ts";
import { scrollBy, scrollerOf, scrolls } from "./scrollers.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";
import { createTransfer } from "./transfer.ts";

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
  const box = reached.element.getBoundingClientRect();
  // A fraction of 1 is still on the element.
  const inside = (size: number, part: number): number => (part === 1 ? size - 1 : size * part);
  return outerPoint(state.window, {
    target: reached.element,
    x: box.x + inside(box.width, x),
    y: box.y + inside(box.height, y),
  });
}

function startOf(call: ActionCall<unknown>, spot: Spot | undefined): Aim {
  if (!spot && call.reached) return call.reached.aim;
  const point = pointOf(call, spot);
  const aim = aimAt(call.state.window.document, point);
  if (!aim) throw new ActionRefused(`the point (${point.x}, ${point.y}) is outside the viewport`, "elementNotFound");
  return aim;
}

function hasTouch({ window }: ActorState): boolean {
  return window.navigator.maxTouchPoints > 0;
}

/** Waits, but not past the request's end. */
async function hold({ context }: ActionCall<unknown>, ms: number): Promise<void> {
  for (const end = clock.now() + ms; clock.now() < end; await pause(Math.min(50, end - clock.now()))) {
    if (!context.live()) throw new ActionRefused("time ran out during the gesture");
  }
}

export function tap(call: Given<"tap" | "longPress">): Perform {
  const { state, input } = call;
  const aim = startOf(call, input.at);
  return () =>
    click(state, aim, hasTouch(state), input.kind === "longPress" ? () => hold(call, input.durationMs) : undefined);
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
    await move({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
    await Promise.all([hold(call, ms / STEPS), nextFrame(call.state.window)]);
  }
}

/** A swipe is a finger's: it also scrolls, unless the page keeps it from that. */
export function swipe(call: Given<"swipe">): Perform {
  const { state, input, reached } = call;
  const { window } = state;
  const start = startOf(call, input.from);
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
    const press = new Press(state, start.target, true);
    try {
      await press.down(start);
      await travel(call, from, to, input.durationMs ?? 150, (point) => press.move(at(point)));
      const axis = Math.abs(to.x - from.x) > Math.abs(to.y - from.y) ? "x" : "y";
      const pans = new RegExp(`auto|manipulation|pan-${axis}`);
      const stop = flatClosest(start.target, (each) => !pans.test(styleOf(each).touchAction) || scrolls(each, axis));
      if (press.native && stop && pans.test(styleOf(stop).touchAction)) {
        scrollBy(stop, axis, from[axis] - to[axis]);
        await nextFrame(window);
      }
      await press.up(at(to), false);
    } finally {
      press.end();
    }
  };
}

export function drag(call: Given<"drag">): Perform | undefined {
  const { state, input, request } = call;
  const { window, trusted } = state;
  const start = startOf(call, input.from);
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

  if (!hasLayout(window)) {
    if (!onto || !draggableOf(start.target))
      throw new ActionRefused("only HTML drag and drop works without a real browser's layout");
    return async () => {
      const mouse = emulatedMouse(state, start);
      const aim = { target: onto.element, x: 0, y: 0 };
      await mouse.down();
      for (const each of [start, aim, aim]) await mouse.move(each).then(clock.yieldTask);
      await mouse.up();
    };
  }

  return async () => {
    const mouse: Mouse = trusted
      ? {
          down: () => moveMouse(state, start, "following").then(() => trusted({ kind: "down" })),
          move: (aim) => moveMouse(state, aim, "following"),
          up: () => trusted({ kind: "up" }),
        }
      : emulatedMouse(state, start);
    const { documentElement } = window.document;
    const move = (point: Point): Promise<unknown> =>
      mouse.move(aimAt(window.document, point) ?? { ...point, target: documentElement });
    const from = outerPoint(window, start);
    await mouse.down();
    try {
      await nextFrame(window);
      // Libraries start a drag only after a few pixels, and the place to drop on may be off screen.
      if (!known) await move({ x: from.x + 12, y: from.y + 12 });
      const to = known || (await end(onto as Subject));
      await travel(call, from, to, input.durationMs ?? 0, move);
      // A drop zone hears `dragover` only on the move after the one that entered it.
      await move(to);
      await hold(call, 60);
    } finally {
      await mouse.up();
    }
  };
}

/** Refuses a place to drop on that no scrolling uncovers, and leaves the page scrolled as it was. */
function checkReachable(state: ActorState, onto: Subject, dragged: Element | undefined): void {
  const places = ancestryOf(onto.element).map((at) => ({ at, left: at.scrollLeft, top: at.scrollTop }));
  const { found } = bringIntoView(state, onto);
  for (const { at, left, top } of places) at.scrollTo?.({ left, top, behavior: "instant" });
  if ("target" in found || (dragged && typeof found.by !== "string" && flatContains(dragged, found.by))) return;
  throw new ActionRefused(`the place to drop on is covered by ${describeCover(state, found)}`, "elementCovered");
}

interface Mouse {
  down(): Promise<unknown>;
  move(aim: Aim): Promise<unknown>;
  up(): Promise<unknown>;
}

function draggableOf(element: Element): Element | undefined {
  return ancestryOf(element).find((at) => at.matches("[draggable=true],:is(a[href],img):not([draggable=false])"));
}

export function dragEvent(
  type: string,
  aim: Aim,
  dataTransfer: DataTransfer,
  relatedTarget: Element | null = null,
): boolean {
  const maker = hasLayout(viewOf(aim.target)) ? "DragEvent" : "MouseEvent";
  return fire(aim.target, maker, type, { ...coordinates(aim), relatedTarget }, { dataTransfer });
}

/** Our own mouse. Like the browser's, it turns into drag and drop when it pulls at something draggable. */
function emulatedMouse(state: ActorState, start: Aim): Mouse {
  const press = new Press(state, start.target, false);
  const data = createTransfer(start.target);
  let source: Element | undefined;
  let at = start;
  let over: Element | undefined;
  let accepted = false;
  let moved = false;
  return {
    async down() {
      await moveTo(state, start);
      await press.down(start);
    },
    async move(aim) {
      at = aim;
      if (!source) await press.move(aim);
      const pulled = !moved && press.native ? draggableOf(start.target) : undefined;
      moved = true;
      if (pulled && dragEvent("dragstart", { ...start, target: pulled }, data)) {
        source = pulled;
        press.cancel(start);
        await clock.yieldTask();
      }
      if (!source) return;
      dragEvent("drag", { ...aim, target: source }, data);
      if (over !== aim.target) {
        dragEvent("dragenter", aim, data, over);
        if (over) dragEvent("dragleave", { ...aim, target: over }, data, aim.target);
        over = aim.target;
        await runMicrotasks();
      }
      data.dropEffect = data.effectAllowed === "copy" || data.effectAllowed === "link" ? data.effectAllowed : "move";
      accepted = !dragEvent("dragover", aim, data) && (data.dropEffect as string) !== "none";
    },
    async up() {
      if (!source) return press.up(at, true);
      if (!accepted) data.dropEffect = "none";
      dragEvent(accepted ? "drop" : "dragleave", at, data);
      await runMicrotasks();
      dragEvent("dragend", { ...at, target: source }, data);
    },
  };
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
