import { NONE, type HiddenNode, type NodeId, type Tracked } from "../../../src/protocol/node.ts";
import type { Announcement, Patch } from "../../../src/protocol/patch.ts";
import { Hooks } from "../../core/hooks.ts";
import type { Host, Reader } from "../../core/platform.ts";
import { AccessibilityInfo, android, DeviceEventEmitter, findNodeHandle, TextInput, ToastAndroid } from "../native.ts";
import type { HostInstance } from "../native.ts";
import { mountedRoots, onCommit } from "../react-internals.ts";
import { holdAlerts } from "./alerts.ts";
import { noteFieldText } from "./fields.ts";
import { hiddenNodes } from "./hidden.ts";
import { Labels } from "./labels.ts";
import { Projection } from "./projection.ts";
import { ViewTree } from "./view-tree.ts";
import type { View } from "./view.ts";

/** A reload runs this module again, and so makes a new document. */
const place = { document: `${Date.now()}-${Math.random().toString(36).slice(2)}`, route: "", title: "" };

const tagOf = (instance: HostInstance | null): number | undefined => findNodeHandle(instance) ?? undefined;

/** Reads what VoiceOver or TalkBack would get from React's commits. */
export class NativeReader implements Reader<View> {
  /** The `FlatList`s and their kin that are mounted. */
  readonly lists = new Set<View>();
  readonly projection: Projection;
  private readonly tree: ViewTree;
  private readonly hooks = new Hooks();
  private readonly fields = new Map<View, Hooks>();
  private readonly labels = new Labels();
  private readonly announcements: Announcement[] = [];
  private fresh = true;
  private sent = { focus: NONE, overlay: "null" };
  private lastField: number | undefined;
  /** The tag of the view that last took the keyboard, or that the app sent the screen reader to. */
  private focus: number | undefined;

  /** `updated` hears of each view that is new or has new props, after the first capture. */
  constructor(
    private readonly host: Pick<Host, "firstId" | "changed">,
    updated?: (view: View, isNew: boolean) => void,
  ) {
    this.tree = new ViewTree({
      updated: (view, isNew) => {
        if (android) this.labels.updated(view);
        if (view.list) this.lists.add(view);
        if (view.kind === "field") this.watchClear(view);
        if (!this.fresh) updated?.(view, isNew);
      },
      unmounted: (view) => {
        this.labels.unmounted(view);
        this.lists.delete(view);
        this.fields.delete(view);
        this.projection.forget(view);
      },
    });
    this.projection = new Projection(this.tree.top, host.firstId);
    for (const root of mountedRoots()) this.tree.commit(root);
    onCommit(this.hooks, (root, isNative) => {
      if (!isNative) return;
      this.tree.commit(root);
      host.changed();
    });
    this.watchSpeech();
    this.watchRefs();
    holdAlerts(this.hooks, this.tree, () => host.changed());
  }

  flush(): Patch | undefined {
    if (this.tree.top.dirty) this.labels.resolve();
    const nodes = this.projection.update();
    const announcements = [...this.announcements.splice(0), ...this.projection.announcements()];
    const overlay = this.projection.overlay();
    const now = { focus: this.focusedId(), overlay: JSON.stringify(overlay) };
    const patch: Patch = {
      ...(this.fresh && { reset: true, place }),
      ...nodes,
      ...(now.focus !== this.sent.focus && { focus: now.focus }),
      ...(now.overlay !== this.sent.overlay && { overlay }),
      ...(announcements.length > 0 && { announcements }),
    };
    this.fresh = false;
    this.sent = now;
    return Object.keys(patch).length > 0 ? patch : undefined;
  }

  handleOf(id: NodeId): View | undefined {
    return this.projection.viewOf(id);
  }

  labelOf(id: NodeId): string | undefined {
    return this.projection.labelOf(id);
  }

  /** There are no selectors here, and a plan that has one is refused before it runs. */
  track({ visibility }: Tracked): string[] {
    this.projection.trackVisibility(visibility === true);
    return [];
  }

  hidden(): HiddenNode[] {
    return hiddenNodes(this.tree.top);
  }

  /** The field that has the keyboard. */
  editing(): View | undefined {
    return this.tree.withTag(tagOf(TextInput.State.currentlyFocusedInput()));
  }

  withTag(tag: number | undefined): View | undefined {
    return this.tree.withTag(tag);
  }

  get top(): View {
    return this.tree.top;
  }

  stop(): void {
    this.hooks.undo();
    for (const hooks of this.fields.values()) hooks.undo();
  }

  private focusedId(): NodeId {
    const field = tagOf(TextInput.State.currentlyFocusedInput());
    if (field !== this.lastField && (field || this.focus === this.lastField)) this.focus = field;
    this.lastField = field;
    const view = this.tree.withTag(this.focus);
    return view?.semantics ? view.id : NONE;
  }

  private watchSpeech(): void {
    const announce = (text: string, urgent: boolean): void => {
      if (text) this.announcements.push({ text: String(text), priority: urgent ? "assertive" : "polite" });
      this.host.changed();
    };
    // The app may move focus from a ref or a layout effect, before the commit is reported. The view may not be known
    // yet, so its tag is kept.
    const focus = (tag: number | undefined): void => {
      // Take note of an earlier change of the focused field now, so that it doesn't later override this newer focus.
      this.focusedId();
      this.focus = tag;
      this.host.changed();
    };
    const { hooks } = this;
    hooks.after(AccessibilityInfo, "announceForAccessibility", (_self, [text]) => announce(text, false));
    hooks.after(AccessibilityInfo, "announceForAccessibilityWithOptions", (_self, [text, options]) =>
      announce(text, !android && options?.priority === "high"),
    );
    // TalkBack reads a toast out.
    for (const method of android ? (["show", "showWithGravity", "showWithGravityAndOffset"] as const) : []) {
      hooks.after(ToastAndroid, method, (_self, [text]) => announce(text, false));
    }
    hooks.after(AccessibilityInfo, "setAccessibilityFocus", (_self, [tag]) => focus(tag));
    hooks.after(AccessibilityInfo, "sendAccessibilityEvent", (_self, [instance, type]) => {
      if (type === "focus") focus(tagOf(instance));
    });
  }

  /** Watches the changes that an app makes through refs and the keyboard, which come with no React commit. */
  private watchRefs(): void {
    const refs = (globalThis as { HTMLElement?: { prototype: unknown } }).HTMLElement?.prototype as HostInstance;
    const changed = (): void => this.host.changed();
    this.hooks.after(refs, "focus", changed);
    this.hooks.after(refs, "blur", changed);
    this.hooks.after(refs, "setNativeProps", (instance, [{ text }]) => {
      if (typeof text === "string") this.wrote(instance, text);
    });
    for (const event of ["keyboardDidShow", "keyboardDidHide"]) {
      const subscription = DeviceEventEmitter.addListener(event, changed);
      this.hooks.onUndo(() => subscription.remove());
    }
  }

  /** `TextInput` may put a new `clear` on its ref whenever it renders. */
  private watchClear(view: View): void {
    const instance = view.canonical?.publicInstance;
    if (!instance) return;
    const hooks = this.fields.get(view) ?? new Hooks();
    this.fields.set(view, hooks);
    hooks.undo();
    hooks.after(instance, "clear", () => this.wrote(instance, ""));
  }

  private wrote(instance: HostInstance, text: string): void {
    const view = this.tree.withTag(tagOf(instance));
    if (view?.kind !== "field") return;
    noteFieldText(view, text);
    this.host.changed();
  }
}
