// HTML drag and drop, which a browser starts only for a real mouse.
import { ancestryOf, hasLayout, viewOf } from "./elements.ts";
import { fire, runMicrotasks } from "./events.ts";
import type { Aim } from "./geometry.ts";
import type { HeldModifiers } from "./keys.ts";
import { coordinates } from "./pointer-events.ts";
import { createTransfer } from "./transfer.ts";

export function draggableOf(element: Element): Element | undefined {
  return ancestryOf(element).find((at) => at.matches("[draggable=true],:is(a[href],img):not([draggable=false])"));
}

export function dragEvent(type: string, aim: Aim, dataTransfer: DataTransfer, init: MouseEventInit = {}): boolean {
  const maker = hasLayout(viewOf(aim.target)) ? "DragEvent" : "MouseEvent";
  return fire(aim.target, maker, type, { ...coordinates(aim), ...init }, { dataTransfer });
}

/** One emulated drag, from `dragstart` to `dragend`. */
export class DragSession {
  private over: Element | undefined;
  private accepted = false;

  private constructor(
    private readonly source: Element,
    private readonly data: DataTransfer,
    private readonly held: HeldModifiers,
  ) {}

  /** Starts a drag if the press was on something draggable and the page allows it. */
  static start(from: Aim, held: HeldModifiers): DragSession | undefined {
    const source = draggableOf(from.target);
    if (!source) return undefined;
    const data = createTransfer(source);
    const allowed = dragEvent("dragstart", { ...from, target: source }, data, held);
    return allowed ? new DragSession(source, data, held) : undefined;
  }

  async move(aim: Aim): Promise<void> {
    const { source, data, held, over } = this;
    dragEvent("drag", { ...aim, target: source }, data, held);
    if (over !== aim.target) {
      dragEvent("dragenter", aim, data, { ...held, relatedTarget: over });
      if (over) dragEvent("dragleave", { ...aim, target: over }, data, { ...held, relatedTarget: aim.target });
      this.over = aim.target;
      await runMicrotasks();
    }
    data.dropEffect = data.effectAllowed === "copy" || data.effectAllowed === "link" ? data.effectAllowed : "move";
    this.accepted = !dragEvent("dragover", aim, data, held) && (data.dropEffect as string) !== "none";
  }

  async drop(aim: Aim): Promise<void> {
    const { source, data, held, accepted } = this;
    if (!accepted) data.dropEffect = "none";
    dragEvent(accepted ? "drop" : "dragleave", aim, data, held);
    await runMicrotasks();
    dragEvent("dragend", { ...aim, target: source }, data, held);
  }
}
