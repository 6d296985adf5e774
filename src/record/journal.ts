// A person's gestures and the app's changes, in the order that they happened.
import { netChanges } from "../runtime/changes.ts";
import type { Device } from "../runtime/device.ts";
import type { Delta } from "../runtime/mirror.ts";
import type { HistoryEvent, Snapshot } from "../runtime/receipt.ts";
import { exact } from "../runtime/suggest.ts";
import type { Gesture } from "../protocol/gesture.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import type { Patch } from "../protocol/patch.ts";
import { dragging, hovering, type RecordedAction, recordedActionOf, pressing } from "./actions.ts";

export interface Entry extends RecordedAction {
  /** The index in `events` of the first event after this action. */
  readonly begin: number;
  /** The time of the action's last input. */
  readonly at: number;
  /** The time at which the app settled after the action. */
  settledAt?: number;
  /** Whether the interface changed between the action and the app's settling. */
  responded?: boolean;
  /** Whether the action opened one of the browser's own dialogs, such as `confirm`. */
  opensDialog?: boolean;
  /** The action's element as it ended up, or `null` if it went.  */
  ended?: TreeNode | null;
  /** The latest value of the action's element, which is where a dragged slider ended. */
  value?: string;
}

/** Whether an entry stays in the recording. An optional one does only if the app responded to it. */
export const isKept = ({ optional, responded }: Entry): boolean => !optional || responded === true;

/** Whether an entry is a click that landed on no named element. */
const isOnNothing = ({ node, command, note, optional }: Entry): boolean =>
  (!command && !note) || (command?.type === "activate" && !node && optional === true);

export class Journal {
  readonly baseline: Snapshot;
  readonly events: HistoryEvent[] = [];
  readonly entries: Entry[] = [];
  /** What the app's changes are credited to until it next settles: an action, a hover or scrolling. */
  private cause: Entry | { readonly hover?: RecordedAction } | "scroll" | undefined;
  /** What the pointer was over when each node appeared. */
  private readonly revealed = new Map<NodeId, RecordedAction>();
  /** The latest press and what it landed on, since it may turn out to be a drag. */
  private press:
    | { readonly entry: Entry; readonly previous?: Entry; readonly dragStart: RecordedAction | undefined }
    | undefined;
  private leaving = false;

  constructor(
    private readonly device: Device,
    private readonly now: () => number,
  ) {
    this.baseline = device.mirror.snapshot();
    device.subscribe((report, delta) => {
      if (report.type === "patch" && delta) this.changed(report, delta);
      if (report.type === "gesture") this.onGesture(report);
    });
  }

  tabOpened(): void {
    const note = "another tab opened, and nothing in it was recorded. A run goes on in that tab until it closes";
    Object.assign(this.entries.findLast(isKept) ?? {}, { note });
  }

  private changed(patch: Patch, delta: Delta): void {
    const { cause, device, entries } = this;
    const own = typeof cause === "object" && "begin" in cause ? cause : undefined;
    // Changes from hovering or scrolling are marked, since a replay wouldn't cause them and no step may expect them.
    const aside = cause !== undefined && !own && !patch.reset;
    this.events.push({ ...patch, type: "patch", at: this.now(), ...(aside && { cause: "scroll" }) });
    // A navigation that turns out to be a download brings no document, so the next one to arrive isn't the page's doing.
    if (patch.downloads) this.leaving = false;
    const hover = typeof cause === "object" && "hover" in cause && cause.hover;
    for (const { id, before } of delta.changes) if (hover && !before) this.revealed.set(id, hover);
    if (own && !patch.cause)
      own.responded ||= netChanges(delta.changes).length > 0 || !!patch.active || !!patch.downloads || delta.navigated;
    if (own && isOnNothing(own)) this.attributeToControl(own, delta);
    const last = entries.at(-1);
    if (!last?.node) return;
    last.ended = device.mirror.latest(last.node.id) ?? null;
    last.value = last.ended?.value ?? last.value;
  }

  private add(action: RecordedAction, begin = this.events.length): Entry {
    const entry = { ...action, begin, at: this.now() };
    this.entries.push(entry);
    this.cause = entry;
    return entry;
  }

  private onGesture(gesture: Gesture): void {
    const { mirror, secrets } = this.device;
    const { kind, path, texts } = gesture;
    const action = recordedActionOf(gesture, mirror, (node) => secrets.isField(node));
    if (action?.command?.type === "typeText") this.type(action);
    else if (action) this.act(action, gesture);
    else if (kind === "over") this.pointAt(path);
    else if (kind === "drop") this.drop(path);
    else if (kind === "doubleClick") this.mergeDoubleClick();
    else if (kind === "scroll") this.scroll();
    else if (kind === "rest") this.rest();
    else if (kind === "leave") this.leaving = true;
    else if (kind === "arrive") this.arrive(texts[0] ?? "", texts[1]);
    else this.answer(kind === "accept", texts[0]);
  }

  private act(action: RecordedAction, { kind, path }: Gesture): void {
    const hover = kind === "down" && action.node && this.revealed.get(action.node.id);
    if (hover) this.add(hover);
    this.revealed.clear();
    // The click that opens the file picker is part of the upload.
    if (kind === "upload" && this.entries.at(-1)?.node?.id === action.node?.id) this.entries.pop();
    const entry = this.add(action);
    if (kind === "down")
      this.press = { entry, previous: this.press?.entry, dragStart: hovering(this.device.mirror, path) };
  }

  /** The first of the two clicks names the element, since it may have changed what is under the pointer. */
  private mergeDoubleClick(): void {
    const [first, second] = this.entries.slice(-2);
    if (first?.command?.type !== "activate" || first !== this.press?.previous || second !== this.press.entry) return;
    this.entries.length -= 2;
    const merged = this.add({ ...first, command: { ...first.command, type: "doubleClick" } }, first.begin);
    Object.assign(merged, { responded: first.responded || second.responded, settledAt: undefined });
  }

  private pointAt(path: Gesture["path"]): void {
    if (typeof this.cause === "object" && "begin" in this.cause) return;
    this.cause = { hover: hovering(this.device.mirror, path) };
  }

  /** Replaces the latest press with a drag. A press that moved a slider or scrolled has been dealt with already. */
  private drop(path: Gesture["path"]): void {
    const { press, entries } = this;
    if (!press || press.entry !== entries.at(-1) || press.entry.slides) return;
    entries.pop();
    const { command } = press.entry;
    const holding = command?.type === "activate" ? command.payload.holding : undefined;
    this.add(dragging(press.dragStart, hovering(this.device.mirror, path), holding), press.entry.begin);
  }

  /** A press on no element that is followed by scrolling was on a scroll bar, so it is dropped. */
  private scroll(): void {
    const last = this.entries.at(-1);
    if (last && last === this.cause) {
      if (!isOnNothing(last)) return;
      this.entries.pop();
    }
    this.cause = "scroll";
  }

  /** All typing into one field, with its corrections, is one step. */
  private type(action: RecordedAction): void {
    const { entries } = this;
    const index = entries.findLastIndex(isKept);
    const first = entries[index];
    if (
      first?.command?.type !== "typeText" ||
      action.command?.type !== "typeText" ||
      first.node?.id !== action.node?.id
    ) {
      return void this.add(action);
    }
    const { mode, target } = first.command.payload;
    entries.length = index;
    this.add(
      {
        node: first.node,
        note: first.note,
        command: { type: "typeText", payload: { ...action.command.payload, mode, target } },
      },
      first.begin,
    );
  }

  /** After a click on an unnamed wrapper, a list that opens or a slider that moves shows which control was meant. */
  private attributeToControl(entry: Entry, { changes }: Delta): void {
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
    if (after) Object.assign(entry, pressing(this.device.mirror, after), { node: before, note: undefined });
  }

  private rest(): void {
    const last = this.entries.at(-1);
    if (last && last === this.cause) last.settledAt = this.now();
    this.cause = undefined;
  }

  private arrive(url: string, how: string | undefined): void {
    // A recording has to start with an address, even if the page was open already.
    const isButton = this.entries.length > 0 && (how === "back" || how === "forward" || how === "reload");
    if (!this.leaving && /^(https?|file):/.test(url)) {
      this.add({ command: isButton ? { type: how } : { type: "open", payload: { url } } });
    }
    this.leaving = false;
    this.cause = undefined;
  }

  /** Records the answer to a browser dialog. The dialog blocked the page, so the history has no nodes for it. */
  private answer(accepted: boolean, text: string | undefined): void {
    Object.assign(this.entries.at(-1) ?? {}, { responded: true, opensDialog: true });
    if (text !== undefined) {
      const target = { checks: [{ kind: "role", value: "textbox" } as const] };
      this.add({ command: { type: "typeText", payload: { mode: "replace", text, target } } });
    }
    const target = { checks: [exact("label", accepted ? "OK" : "Cancel")] };
    this.add({ command: { type: "activate", payload: { target } } });
  }
}
