// Some comboboxes give screen readers only the options beside the active one, so only arrow keys lead to the rest.
import type { RequestContext } from "../../core/platform.ts";
import { focusOf } from "./elements.ts";
import { withinFrames } from "./events.ts";
import { hasSize } from "./geometry.ts";
import { emulateKeys } from "./keyboard.ts";
import { chordOf } from "./keys.ts";
import type { ListSearch } from "./list-search.ts";
import type { ActorState } from "./actor-state.ts";

function activeOption(control: Element): Element | null {
  return (control.getRootNode() as Document).getElementById(control.getAttribute("aria-activedescendant") ?? "");
}

/** The listbox of the focused, open combobox, if its options have no size. */
export function undrawnListbox({ window }: ActorState): Element | undefined {
  const control = focusOf(window);
  const option = control.matches("[role=combobox][aria-expanded=true]") && activeOption(control);
  return (option && !hasSize(option) && option.closest("[role=listbox]")) || undefined;
}

function keyOf(option: Element | null): string {
  return `${option?.id} ${option?.textContent}`;
}

/** Goes down the options until they come round again. Where they stop instead, it goes up to the other end. */
export class ArrowSearch implements ListSearch {
  showedNewRows = false;
  incomplete = false;
  private readonly control: Element;
  private readonly start: string;
  private readonly seen = new Set<string>();
  private key = "ArrowDown";
  /** How far below its start the active option is. */
  private offset = 0;

  constructor(private readonly state: ActorState) {
    this.control = focusOf(state.window);
    this.start = this.active();
    this.fresh();
  }

  async next(context: RequestContext): Promise<Element[] | undefined> {
    while (context.live()) {
      this.incomplete = focusOf(this.state.window) !== this.control || !undrawnListbox(this.state);
      if (this.incomplete) break;
      const down = this.key === "ArrowDown";
      if (!(await this.move(this.key))) {
        if (!down) break;
        this.key = "ArrowUp";
      } else if (down && this.active() === this.start) break;
      const rows = this.fresh();
      this.showedNewRows ||= rows.length > 0;
      if (rows.length > 0) return rows;
    }
    return undefined;
  }

  async restore(): Promise<void> {
    const key = this.offset > 0 ? "ArrowUp" : "ArrowDown";
    for (let left = Math.abs(this.offset); left > 0 && this.active() !== this.start; left--) {
      if (focusOf(this.state.window) !== this.control || !(await this.move(key))) return;
    }
  }

  private active(): string {
    return keyOf(activeOption(this.control));
  }

  private async move(key: string): Promise<boolean> {
    const { state } = this;
    const before = this.active();
    await emulateKeys(state, chordOf(state.window, key), false);
    const moved = await withinFrames(state.window, 4, () => this.active() !== before);
    if (moved) this.offset += key === "ArrowDown" ? 1 : -1;
    return moved;
  }

  private fresh(): Element[] {
    const options = [...(undrawnListbox(this.state)?.querySelectorAll("[role=option]") ?? [])].filter(
      (each) => !this.seen.has(keyOf(each)),
    );
    for (const option of options) this.seen.add(keyOf(option));
    return options;
  }
}
