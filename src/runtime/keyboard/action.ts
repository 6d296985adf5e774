// One action in keyboard mode: keys move the focus to the element, and a key operates it.
import type { Ask, Reply, Request } from "../../protocol/messages.ts";
import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Device } from "../device.ts";
import { describe, listOf } from "../explain/describe.ts";
import type { RunChannel } from "../run.ts";
import { arrowsFor, cursorOf, hasArrived, inSameRow, isBehindCursor, keyFor, takesArrows, widgetOf } from "./route.ts";

export type Act = Extract<Request, { type: "act" }>;

const MOST_PRESSES = 1000;
/** A date field keeps the focus for a Tab in each of its parts. */
const MOST_TABS_IN_PLACE = 10;

/** Ends an action early, with the reply that the run gets. */
class EarlyReply extends Error {
  constructor(readonly reply: Reply) {
    super(reply.type);
  }
}

export class KeyboardAction {
  private began = false;
  private presses = 0;
  private readonly stops = new Map<NodeId, TreeNode>();
  private unsubscribe: (() => void) | undefined;
  private cancelled = false;

  constructor(
    private readonly device: Device,
    private readonly request: Act,
    private readonly channel: RunChannel,
  ) {}

  cancel(): void {
    this.cancelled = true;
    this.unsubscribe?.();
  }

  async run(): Promise<void> {
    const { id } = this.request;
    try {
      await this.reach();
      if (!this.cancelled) this.operate();
    } catch (error) {
      const reason = String(error);
      if (!this.cancelled)
        this.channel.record(
          error instanceof EarlyReply ? error.reply : { id, type: "refused", kind: "unsupported", reason },
        );
    }
  }

  /** The element as it is now. If it has gone, the run looks again, unless keys have already acted on the app. */
  private get target(): TreeNode {
    const { id, node = NONE, label } = this.request;
    const target = this.device.mirror.get(node);
    if (target && (this.began || target.label === label) && this.device.mirror.isExposed(node)) return target;
    const reason = "The element went away while the arrow keys were moving to it.";
    throw new EarlyReply(this.began ? { id, type: "refused", kind: "elementNotFound", reason } : { id, type: "stale" });
  }

  private get arrived(): boolean {
    return hasArrived(this.device.mirror, this.target, this.request.input.kind);
  }

  private async reach(): Promise<void> {
    const { mirror } = this.device;
    const keys = isBehindCursor(mirror, this.target) ? ["Shift+Tab", "Tab"] : ["Tab", "Shift+Tab"];
    let trap: TreeNode | undefined;
    for (const key of keys) {
      const left = new Set<NodeId>();
      let inPlace = 0;
      while (!left.has(mirror.focus) && inPlace < MOST_TABS_IN_PLACE) {
        if (this.arrived) return;
        if (inPlace === 0 && takesArrows(mirror, this.target)) {
          if (await this.byArrows()) return;
          // Trying Tab next would close the menu or list.
          if (/^(menu|listbox|combobox)$/.test(widgetOf(mirror, this.target)?.role ?? "")) throw this.unreachable();
        }
        const from = mirror.focus;
        await this.press(key);
        inPlace = mirror.focus === from ? inPlace + 1 : 0;
        if (inPlace === 0 && from !== NONE) left.add(from);
      }
      if (this.arrived) return;
      trap ??= inPlace > 0 ? mirror.get(mirror.focus) : undefined;
    }
    throw this.unreachable(trap);
  }

  /** Arrow keys may select the items that they pass, so the step's baseline is taken before the first one. */
  private async byArrows(): Promise<boolean> {
    const { mirror } = this.device;
    if (!this.began) this.channel.record({ id: this.request.id, type: "begin" });
    this.began = true;
    const wasInRow = inSameRow(mirror, this.target);
    for (const key of arrowsFor(mirror, this.target)) {
      const seen = new Set<NodeId | undefined>();
      for (let at = cursorOf(mirror, this.target); !seen.has(at?.id); at = cursorOf(mirror, this.target)) {
        seen.add(at?.id);
        await this.press(key);
        if (this.arrived) return true;
        if (!wasInRow && inSameRow(mirror, this.target)) return this.byArrows();
      }
    }
    return false;
  }

  private unreachable(trap?: TreeNode): EarlyReply {
    const stops = listOf(Array.from(this.stops.values(), describe));
    const why = trap
      ? `Tab can't leave ${describe(trap)}`
      : this.presses > MOST_PRESSES
        ? `it is more than ${MOST_PRESSES} presses away`
        : stops
          ? `the focus only stops at ${stops}`
          : "nothing takes the focus";
    const reason = `The keyboard can't reach ${describe(this.target)}: ${why}.`;
    return new EarlyReply({ id: this.request.id, type: "refused", kind: "elementNotFound", reason });
  }

  private keyPress(key: string): Ask {
    const { strictness, withinMs } = this.request;
    this.channel.record({ type: "key", key });
    return { type: "act", input: { kind: "press", key }, strictness, withinMs };
  }

  /** Resolves when the app has settled, and never once the action is cancelled. */
  private async press(key: string): Promise<void> {
    if (++this.presses > MOST_PRESSES) throw this.unreachable();
    const { device, request } = this;
    await new Promise<void>((resolve, reject) => {
      const ask = this.cancelled ? undefined : this.keyPress(key);
      if (!ask || this.cancelled) return;
      let sent: number | undefined;
      this.unsubscribe = device.subscribe((report) => {
        if (!("id" in report) || report.id !== sent || report.type === "begin" || report.type === "acted") return;
        this.unsubscribe?.();
        if (report.type === "refused") reject(new EarlyReply({ ...report, id: request.id }));
        else resolve();
      });
      device.send(ask, {}, (id) => (sent = id));
    });
    const stop = device.mirror.get(device.mirror.active) ?? device.mirror.get(device.mirror.focus);
    if (stop) this.stops.set(stop.id, stop);
  }

  private operate(): void {
    const { mirror } = this.device;
    const { id, input, strictness, withinMs } = this.request;
    const { kind } = input;
    if (kind === "press") return this.channel.send(this.keyPress(input.key));
    if (kind === "typeText" || kind === "increment" || kind === "decrement") {
      // The agent does these by keys, on an element that has the focus.
      if (kind !== "typeText")
        this.channel.record({ type: "key", key: kind === "increment" ? "ArrowUp" : "ArrowDown" });
      return this.channel.send({ type: "act", input, node: mirror.focus, strictness, withinMs });
    }
    const key =
      kind === "rightClick"
        ? "ContextMenu"
        : kind !== "hover" && keyFor(mirror, this.target, kind === "expand" || kind === "pick" ? kind : "activate");
    const holding = ("holding" in input && input.holding) || [];
    if (key) return this.channel.send(this.keyPress([...holding, key].join("+")));
    this.channel.record({ id, type: "begin" });
    this.channel.record({ id, type: "acted" });
    this.channel.send({ type: "settle", strictness, withinMs });
  }

  /** Takes the baseline before any Tab. It is for an action whose whole effect is that the element gets the focus. */
  beginAtOnce(): void {
    this.channel.record({ id: this.request.id, type: "begin" });
    this.began = true;
  }
}
