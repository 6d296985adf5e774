// A person's gestures and the app's changes, in the order that they happened.
import { netChanges } from "../runtime/changes.ts";
import type { Device } from "../runtime/device.ts";
import type { Delta } from "../runtime/mirror.ts";
import type { HistoryEvent, Snapshot } from "../runtime/receipt.ts";
import { exact } from "../runtime/suggest.ts";
import type { Gesture } from "../protocol/gesture.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import type { Patch } from "../protocol/patch.ts";
import { dragging, hovering, type Move, moveOf, pressing } from "./moves.ts";

const DOUBLE_CLICK = "a double click was recorded as single clicks, which the app may take differently";

export interface Entry extends Move {
  /** The index of the first event after it. */
  readonly begin: number;
  /** When its last input came. */
  readonly at: number;
  /** When the app settled after it. */
  rested?: number;
  /** The app changed before it next settled. */
  answered?: boolean;
  /** It brought up one of the browser's own dialogs. */
  asks?: boolean;
  /** The last value of its element. */
  value?: string;
}

/** Whether an entry is more than a gesture that the app ignored. */
export const counts = ({ optional, answered }: Entry): boolean => !optional || answered === true;

export class Journal {
  readonly baseline: Snapshot;
  readonly events: HistoryEvent[] = [];
  readonly entries: Entry[] = [];
  /** Whose doing a change is, until the app has rested. */
  private cause: Entry | { readonly hover?: Move } | "scroll" | undefined;
  /** What the pointer was over when each node appeared. */
  private readonly revealed = new Map<NodeId, Move>();
  /** The latest press and what it landed on, since it may turn out to be a drag. */
  private press: { readonly entry: Entry; readonly grip: Move | undefined } | undefined;
  private leaving = false;

  constructor(
    private readonly device: Device,
    private readonly now: () => number,
  ) {
    this.baseline = device.mirror.snapshot();
    device.subscribe((report, delta) => {
      if (report.type === "patch" && delta) this.changed(report, delta);
      if (report.type === "gesture") this.hear(report);
    });
  }

  tabOpened(): void {
    const note = "another tab opened, and nothing in it was recorded. A run goes on in that tab until it closes";
    Object.assign(this.entries.findLast(counts) ?? {}, { note });
  }

  private changed(patch: Patch, delta: Delta): void {
    const { cause, device, entries } = this;
    const own = typeof cause === "object" && "begin" in cause ? cause : undefined;
    // What hovering or scrolling brings is no step's outcome, and a replay wouldn't bring it.
    const aside = cause !== undefined && !own && !patch.reset;
    this.events.push({ ...patch, type: "patch", at: this.now(), ...(aside && { cause: "scroll" }) });
    const hover = typeof cause === "object" && "hover" in cause && cause.hover;
    for (const { id, before } of delta.changes) if (hover && !before) this.revealed.set(id, hover);
    if (own && !patch.cause) own.answered ||= netChanges(delta.changes).length > 0 || !!patch.active || delta.navigated;
    if (own && !own.command && !own.note) this.adopt(own, delta);
    const last = entries.at(-1);
    if (last?.node) last.value = device.mirror.get(last.node.id)?.value ?? last.value;
  }

  private add(move: Move, begin = this.events.length): Entry {
    const entry = { ...move, begin, at: this.now() };
    this.entries.push(entry);
    this.cause = entry;
    return entry;
  }

  private hear(gesture: Gesture): void {
    const { mirror, secrets } = this.device;
    const { kind, path, texts } = gesture;
    const move = moveOf(gesture, mirror, (node) => secrets.isField(node));
    if (move?.command?.type === "typeText") this.type(move);
    else if (move) this.act(move, gesture);
    else if (kind === "over") this.pointAt(path);
    else if (kind === "drop") this.drop(path);
    else if (kind === "doubleClick") Object.assign(this.entries.at(-1) ?? {}, { note: DOUBLE_CLICK });
    else if (kind === "scroll") this.scroll();
    else if (kind === "rest") this.rest();
    else if (kind === "leave") this.leaving = true;
    else if (kind === "arrive") this.arrive(texts[0] ?? "");
    else this.answer(kind === "accept", texts[0]);
  }

  private act(move: Move, { kind, path }: Gesture): void {
    const hover = kind === "down" && move.node && this.revealed.get(move.node.id);
    if (hover) this.add(hover);
    this.revealed.clear();
    // The click that opens the file picker is part of the upload.
    if (kind === "upload" && this.entries.at(-1)?.node?.id === move.node?.id) this.entries.pop();
    const entry = this.add(move);
    if (kind === "down") this.press = { entry, grip: hovering(this.device.mirror, path) };
  }

  private pointAt(path: Gesture["path"]): void {
    if (typeof this.cause === "object" && "begin" in this.cause) return;
    this.cause = { hover: hovering(this.device.mirror, path) };
  }

  /** The press was no click after all. One that moved a slider, or scrolled, is already told as that. */
  private drop(path: Gesture["path"]): void {
    const { press, entries } = this;
    if (!press || press.entry !== entries.at(-1) || press.entry.slides) return;
    entries.pop();
    this.add(dragging(press.grip, hovering(this.device.mirror, path)), press.entry.begin);
  }

  /** A press on nothing that then scrolls was on a scroll bar. */
  private scroll(): void {
    const last = this.entries.at(-1);
    if (last && last === this.cause) {
      if (last.command ?? last.note) return;
      this.entries.pop();
    }
    this.cause = "scroll";
  }

  /** All typing into one field, with its corrections, is one step. */
  private type(move: Move): void {
    const { entries } = this;
    const index = entries.findLastIndex(counts);
    const first = entries[index];
    if (first?.command?.type !== "typeText" || move.command?.type !== "typeText" || first.node?.id !== move.node?.id) {
      return void this.add(move);
    }
    const { mode, target } = first.command.payload;
    entries.length = index;
    this.add(
      {
        node: first.node,
        note: first.note,
        command: { type: "typeText", payload: { ...move.command.payload, mode, target } },
      },
      first.begin,
    );
  }

  /** A click on a control's wrapper shows whose it was by what responds to it. */
  private adopt(entry: Entry, { changes }: Delta): void {
    const opens = (node: TreeNode): boolean => node.traits?.includes("expanded") ?? false;
    const { before, after } =
      changes.find(
        (each) =>
          each.before &&
          each.after?.actions &&
          (each.after.role === "slider"
            ? each.before.value !== each.after.value
            : opens(each.after) && !opens(each.before)),
      ) ?? {};
    if (after) Object.assign(entry, pressing(this.device.mirror, after), { node: before });
  }

  private rest(): void {
    const last = this.entries.at(-1);
    if (last && last === this.cause) last.rested = this.now();
    this.cause = undefined;
  }

  private arrive(url: string): void {
    if (!this.leaving && /^(https?|file):/.test(url)) this.add({ command: { type: "open", payload: { url } } });
    this.leaving = false;
    this.cause = undefined;
  }

  /** The page was blocked meanwhile, and the history has no trace of the dialog. */
  private answer(accepted: boolean, text: string | undefined): void {
    Object.assign(this.entries.at(-1) ?? {}, { answered: true, asks: true });
    if (text !== undefined) {
      const target = { checks: [{ kind: "role", value: "textbox" } as const] };
      this.add({ command: { type: "typeText", payload: { mode: "replace", text, target } } });
    }
    const target = { checks: [exact("label", accepted ? "OK" : "Cancel")] };
    this.add({ command: { type: "activate", payload: { target } } });
  }
}
