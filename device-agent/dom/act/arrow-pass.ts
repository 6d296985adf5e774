// Some comboboxes give screen readers only the options beside the active one, so only arrow keys lead to the rest.
import type { RequestContext } from "../../core/platform.ts";
import { focusOf } from "./elements.ts";
import { soon } from "./events.ts";
import { hasSize } from "./geometry.ts";
import { chordOf, strike } from "./keyboard.ts";
import type { Pass } from "./scan.ts";
import type { Stage } from "./stage.ts";

function activeOption(control: Element): Element | null {
  return (control.getRootNode() as Document).getElementById(control.getAttribute("aria-activedescendant") ?? "");
}

/** The undrawn listbox of the open combobox that has the focus, if there is one. */
export function undrawnListbox({ window }: Stage): Element | undefined {
  const control = focusOf(window);
  const option = control.matches("[role=combobox][aria-expanded=true]") && activeOption(control);
  return (option && !hasSize(option) && option.closest("[role=listbox]")) || undefined;
}

function keyOf(option: Element | null): string {
  return `${option?.id} ${option?.textContent}`;
}

/** Goes down the options until they come round again. Where they stop instead, it goes up to the other end. */
export class ArrowPass implements Pass {
  proven = false;
  partial = false;
  private readonly control: Element;
  private readonly start: string;
  private readonly seen = new Set<string>();
  private key = "ArrowDown";
  /** How far below its start the active option is. */
  private offset = 0;

  constructor(private readonly stage: Stage) {
    this.control = focusOf(stage.window);
    this.start = this.active();
    this.fresh();
  }

  async next(context: RequestContext): Promise<Element[] | undefined> {
    while (context.live()) {
      this.partial = focusOf(this.stage.window) !== this.control || !undrawnListbox(this.stage);
      if (this.partial) break;
      const down = this.key === "ArrowDown";
      if (!(await this.move(this.key))) {
        if (!down) break;
        this.key = "ArrowUp";
      } else if (down && this.active() === this.start) break;
      const rows = this.fresh();
      this.proven ||= rows.length > 0;
      if (rows.length > 0) return rows;
    }
    return undefined;
  }

  async restore(): Promise<void> {
    const key = this.offset > 0 ? "ArrowUp" : "ArrowDown";
    for (let left = Math.abs(this.offset); left > 0 && this.active() !== this.start; left--) {
      if (focusOf(this.stage.window) !== this.control || !(await this.move(key))) return;
    }
  }

  private active(): string {
    return keyOf(activeOption(this.control));
  }

  private async move(key: string): Promise<boolean> {
    const { stage } = this;
    const before = this.active();
    await strike(stage, chordOf(stage.window, key), false);
    const moved = await soon(stage.window, 4, () => this.active() !== before);
    if (moved) this.offset += key === "ArrowDown" ? 1 : -1;
    return moved;
  }

  private fresh(): Element[] {
    const options = [...(undrawnListbox(this.stage)?.querySelectorAll("[role=option]") ?? [])].filter(
      (each) => !this.seen.has(keyOf(each)),
    );
    for (const option of options) this.seen.add(keyOf(option));
    return options;
  }
}
