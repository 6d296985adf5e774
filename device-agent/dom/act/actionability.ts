import { clock } from "../../../src/clock/real.ts";
import type { ActRequest, RequestContext } from "../../core/platform.ts";
import { type Cover, describeCover, drawnTwin, findAim, type Subject, subjectOf } from "./aim.ts";
import { closest, hasLayout, ancestryOf } from "./elements.ts";
import { nextFrame, pause } from "./events.ts";
import { type Aim, outerPoint } from "./geometry.ts";
import { leave } from "./pointer.ts";
import { scrollTo } from "./scrollers.ts";
import { checkEnabled, type ActorState } from "./actor-state.ts";

/** How much an action needs of its element: to be there, in view, touchable, or also enabled. */
export type Need = "present" | "inView" | "touchable" | "enabled";

export interface Reached {
  readonly element: Element;
  readonly aim: Aim;
}

export interface ActionCall<Given> {
  readonly state: ActorState;
  readonly context: RequestContext;
  readonly request: ActRequest;
  readonly input: Given;
  /** Absent when the request names no element. */
  readonly reached: Reached | undefined;
}

/** Sends the input. A text is the action's result. */
export type Perform = () => Promise<string | void> | void;

/** The node as the runtime saw it, if it still is that. */
function current(state: ActorState, { node = 0, label }: ActRequest, context: RequestContext): Subject | undefined {
  context.flush();
  return label === undefined || (state.reader.labelOf(node) ?? "") === label ? subjectOf(state, node) : undefined;
}

/** An option with no place of its own is reached by way of its select, or of the row that is drawn for it. */
function standIn({ window }: ActorState, subject: Subject, label: string | undefined): Subject {
  const twin = hasLayout(window) && subject.element.matches("[role=option]") && drawnTwin(subject.element, label);
  const element = twin || ancestryOf(subject.element).find(({ localName }) => localName === "select");
  return element ? { element, texts: [] } : subject;
}

/** Places in a scroller, down and across. The last is where a covered element is left. */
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
 * Makes the checks that come before input, and scrolls. It resolves in the task of its hit test.
 * Nothing means that the runtime should look again.
 */
export async function reachElement(
  state: ActorState,
  request: ActRequest,
  context: RequestContext,
  need: Need,
): Promise<Reached | undefined> {
  const { window, reader, trusted } = state;
  // Only the driver can see what lies over a frame of another origin.
  const framed = trusted && window.parent !== window;
  let outer: Cover | undefined | false = framed ? undefined : false;

  for (let scrolls = 0; context.live(); scrolls++) {
    const meant = current(state, request, context);
    if (!meant) return undefined;
    const { element } = meant;
    if (need === "present") return { element, aim: { target: element, x: 0, y: 0 } };
    if (!reader.isExposed(element)) return undefined;
    if (need === "enabled") checkEnabled(state, element);

    const subject = standIn(state, meant, request.label);
    let found = findAim(state, subject, scrolls > 0);
    const first = scrolls === 0;
    if (hasLayout(window) && scrolls < 4 && ("by" in found || (first && (need === "inView" || framed)))) {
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
      const by = await trusted?.({ kind: "cover", ...outerPoint(window, found) });
      outer = by ? { by } : false;
      await clock.yieldTask();
      continue;
    }
    if (need === "inView") return { element, aim: { target: element, x: 0, y: 0 } };
    if (outer) found = outer;
    if ("target" in found) {
      if (need === "enabled" && found.target !== element) checkEnabled(state, found.target);
      return { element, aim: found };
    }

    // A tooltip that our last move opened goes when a person's pointer moves on.
    if (typeof found.by !== "string" && closest(found.by, "[role=tooltip]")) await leave(state);
    context.covered(describeCover(state, found));
    await waitOut(found.by, subject);
    return undefined;
  }
  return undefined;

  /** Polls, since a cover can move off by a transition or a scroll that no observer reports. */
  async function waitOut(by: Cover["by"], subject: Subject): Promise<void> {
    const start = clock.now();
    while (context.live() && clock.now() - start < (outer ? 50 : 500)) {
      await pause(16);
      if (!subject.element.isConnected) return;
      const now = findAim(state, subject, true);
      if (!outer && ("target" in now || now.by !== by)) return;
    }
  }
}
