// The checks and the scrolling that come before an action's first input.
import { clock } from "../../../src/clock/real.ts";
import type { ActRequest } from "../../core/platform.ts";
import { type Acting, type ActorState, checkEnabled } from "./actor-state.ts";
import { describeCover, drawnTwin, findAim, subjectOf } from "./aim.ts";
import { ancestryOf, closest, hasLayout } from "./elements.ts";
import { nextFrame, pause } from "./events.ts";
import { type Aim, aimAt, outerPoint } from "./geometry.ts";
import type { Cover, Subject } from "./hit-test.ts";
import { isTouchDevice, leavePage, mouseOf } from "./mouse.ts";
import { scrollTo } from "./scrollers.ts";

/** How much an action needs of its element: to be there, in view, touchable, or also enabled. */
export type Need = "present" | "inView" | "touchable" | "enabled";

export interface Reached {
  /** The element that the request names. */
  readonly element: Element;
  /** What is pressed for it, which differs for an option that isn't drawn itself. */
  readonly subject: Subject;
  readonly aim: Aim;
}

export interface ActionCall<Given> extends Acting {
  readonly request: ActRequest;
  readonly input: Given;
  /** Absent when the request names no element. */
  readonly reached: Reached | undefined;
}

/** Sends the input. A text is the action's result. */
export type Perform = () => Promise<string | void> | void;

/** The request's node, unless it has gone or has another label than the runtime saw. */
function currentSubject({ state, context }: Acting, { node = 0, label, input }: ActRequest): Subject | undefined {
  context.flush();
  const subject =
    label === undefined || (state.reader.labelOf(node) ?? "") === label ? subjectOf(state, node) : undefined;
  const spot = "at" in input ? input.at : "from" in input ? input.from : undefined;
  const at = !spot || "point" in spot ? undefined : "unit" in spot ? spot.unit : spot;
  return subject && { ...subject, at };
}

/** An option with no place of its own is reached by way of its select, or of the row that is drawn for it. */
function drawnSubject({ window }: ActorState, subject: Subject, label: string | undefined): Subject {
  const twin = hasLayout(window) && subject.element.matches("[role=option]") && drawnTwin(subject.element, label);
  const list = ancestryOf(subject.element).find(({ localName }) => localName === "select") as HTMLSelectElement;
  const isDropDown = list && list !== subject.element && !list.multiple && !(list.size > 1);
  const element = twin || (isDropDown && list);
  return element ? { element, texts: [] } : subject;
}

/** The places in a scroller, down and across, to which an element is scrolled in turn. One that stays covered is left at the last. */
const PLACES = [
  ["center", "nearest"],
  ["center", "center"],
  ["end", "end"],
  ["start", "start"],
  ["center", "nearest"],
] as const;

/** Tries scroll positions until one shows the subject, since a sticky bar or column may lie over any of them. */
export function bringIntoView(state: ActorState, subject: Subject): { found: Aim | Cover; moved: boolean } {
  let moved = scrollTo(state, subject, { block: "nearest" });
  let found = moved ? undefined : findAim(state, subject, true);
  for (const [block, inline] of PLACES) {
    if (found && "target" in found) break;
    moved = scrollTo(state, subject, { block, inline }) || moved;
    found = findAim(state, subject, true);
  }
  return { found: found as Aim | Cover, moved };
}

/**
 * Waits until the request's element meets `need`, scrolling to it if it has to. It resolves in the task of
 * its hit test. It returns undefined when the runtime should look for the element again.
 */
export async function reachElement(acting: Acting, request: ActRequest, need: Need): Promise<Reached | undefined> {
  const { state, context } = acting;
  const { window, reader } = state;
  // Only the driver can see what lies over a frame of another origin.
  const driver = window.parent === window ? undefined : state.real?.driver;
  let outer: Cover | undefined | false = driver ? undefined : false;

  for (let scrolls = 0; context.live(); scrolls++) {
    const meant = currentSubject(acting, request);
    if (!meant) return undefined;
    const { element } = meant;
    const unaimed = { element, subject: meant, aim: { target: element, x: 0, y: 0 } };
    if (need === "present") return unaimed;
    if (!reader.isExposed(element)) return undefined;
    if (need === "enabled") checkEnabled(state, element);

    const subject = drawnSubject(state, meant, request.label);
    let found = findAim(state, subject, scrolls > 0);
    const first = scrolls === 0;
    if (hasLayout(window) && scrolls < 4 && ("by" in found || (first && (need === "inView" || driver)))) {
      const brought = bringIntoView(state, subject);
      found = brought.found;
      // Scroll events come with the next frame. They must not close what the action opens.
      if (brought.moved && ("target" in found || first)) {
        state.scrolling = true;
        context.scrolled();
        await nextFrame(window);
        // What comes into view may load its content, or only now get its handlers.
        await context.quiet("outcome");
        context.flush();
        state.scrolling = false;
        continue;
      }
    }
    if (outer === undefined && "target" in found) {
      const by = await driver?.send([{ kind: "cover", ...outerPoint(window, found) }]);
      outer = by ? { by } : false;
      await clock.yieldTask();
      continue;
    }
    if (need === "inView") return unaimed;
    if (outer) found = outer;
    if ("target" in found) {
      if (need === "enabled" && found.target !== element) checkEnabled(state, found.target);
      return { element, subject, aim: found };
    }
    context.covered(describeCover(state, found));
    await moveToUncover(acting, subject.element, found);
    await waitOut(acting, subject, outer ? undefined : found);
    return undefined;
  }
  return undefined;
}

/**
 * Hovering can both raise a cover and lift one. So the mouse first goes to the element, as a person's would.
 * If the element is still covered after that, the mouse leaves the page, which closes a menu that it held open.
 */
async function moveToUncover(acting: Acting, element: Element, { by, point }: Cover): Promise<void> {
  const { state } = acting;
  if (!point || isTouchDevice(state.window)) return;
  const isTooltip = typeof by !== "string" && closest(by, "[role=tooltip]");
  const moves = state.uncovering?.element === element ? state.uncovering.moves : 0;
  state.uncovering = { element, moves: moves + 1 };
  const under = moves === 0 && !isTooltip && aimAt(element.ownerDocument, point);
  if (under) await mouseOf(acting).move(under);
  else if (moves <= 1) await leavePage(acting);
}

/**
 * Polls until the cover changes, since it can move off by a transition or a scroll that no observer reports.
 * With no `cover`, it is in a document that we can't see, and the wait is short.
 */
async function waitOut({ state, context }: Acting, subject: Subject, cover: Cover | undefined): Promise<void> {
  for (const end = clock.now() + (cover ? 500 : 50); context.live() && clock.now() < end;) {
    await pause(16);
    if (!subject.element.isConnected) return;
    const now = cover && findAim(state, subject, true);
    if (now && ("target" in now || now.by !== cover?.by)) return;
  }
}
