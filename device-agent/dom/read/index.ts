import { type NodeId, NONE } from "../../../src/protocol/node.ts";
import type { Overlay, Patch } from "../../../src/protocol/patch.ts";
import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import type { Host } from "../../core/platform.ts";
import { isEmulated } from "../work/emulation.ts";
import { Announcer } from "./announce.ts";
import { ariaElements, type Realm } from "./aria.ts";
import { type Box, closest, type ElementBox, inReadingOrder, isElementBox, isNode } from "./box.ts";
import { BoxTree } from "./boxes.ts";
import { Changes } from "./changes.ts";
import type { Classifier } from "./classify.ts";
import { boxAround } from "./css-matches.ts";
import { isDisabled } from "./describe.ts";
import type { DomReader } from "./dom-reader.ts";
import { deepActiveElement, flatClosest, isElement, isText, pageParent } from "./flat-tree.ts";
import { withoutStyleHooks } from "./held-rules.ts";
import { findHidden } from "./hidden.ts";
import { findMarkupNames } from "./markup-names.ts";
import type { PageLookup } from "./names.ts";
import { Nodes } from "./nodes.ts";
import { entriesWithin, isRun } from "./order.ts";
import { Overlays } from "./overlay.ts";
import { watchPlace } from "./place.ts";
import { type Root, Sheets } from "./sheets.ts";
import { emulatedPointerEvents, styleOf } from "./style.ts";
import { Tracking } from "./tracking.ts";

export { watchInternals } from "./early.ts";
export type { DomReader } from "./dom-reader.ts";
export { inspect } from "./inspect.ts";

/**
 * A page that was marked `aria-hidden` is taken to be waiting for its dialog. Between steps nothing tells
 * us that the app is quiet, so we stop waiting after this long.
 */
const UNDECIDED_MS = 2000;
const HELD_RULES_MS = 50;

/** Reads a window's interface: once in full, and from then on only what changed. */
export function startReader(window: Window, host: Host): DomReader {
  const { document } = window;
  const hooks = new Hooks();
  const emulated = isEmulated(window);
  let stopped = false;
  const changed = (): void => (stopped ? undefined : host.changed());

  const sheets = new Sheets(window, emulated, changed);
  const announcer = new Announcer();
  const overlays = new Overlays(() => tree, emulated);
  const nodes = new Nodes(host.firstId, () => tree, announcer.note.bind(announcer));
  const shownModally = new WeakSet<Element>();
  const classifier: Classifier = {
    style: (box) => styleOf(box, emulated, sheets),
    keeps: (box) => overlays.keeps(box),
    isModal(dialog) {
      if (!dialog.hasAttribute("open")) shownModally.delete(dialog);
      return emulated ? shownModally.has(dialog) : dialog.matches(":modal");
    },
  };

  // These boxes have their style read at every flush. A container query's result changes with its container's
  // size, so the container is observed too.
  const volatile = new Set<ElementBox>();
  const resizes = emulated ? undefined : new (window as Realm).ResizeObserver(changed);
  function note(box: ElementBox): void {
    overlays.note(box);
    if (box.destroyed || !box.style.volatile) volatile.delete(box);
    else if (volatile.size < volatile.add(box).size) {
      const container = flatClosest(pageParent(box.node) ?? box.node, (each) =>
        window.getComputedStyle(each).containerType?.includes("size"),
      );
      if (container) resizes?.observe(container);
    }
  }
  function onCreatedOrDestroyed(box: Box): void {
    if (!isElementBox(box)) return;
    note(box);
    if (box.region === box) announcer.region(box);
  }
  const tree: BoxTree = new BoxTree(document, classifier, {
    created: (box) => (nodes.created(box), onCreatedOrDestroyed(box)),
    destroyed: (box) => (nodes.destroyed(box), onCreatedOrDestroyed(box)),
    editPoint: (box) => nodes.editPoint(box),
    touch: (node) => nodes.touch(node),
  });
  /** For names that no node depends on, so that nothing need be recorded. */
  const lookup: PageLookup = {
    boxOf: (element) => tree.boxOf(element),
    labelsOf: (box) => nodes.references.labelsOf(box),
    read() {},
  };
  const tracking = new Tracking(tree, nodes, lookup, changed, (selector) =>
    host.report({ type: "invalidSelector", selector }),
  );
  /** The boxes whose style was read again in this flush. */
  const restyled: ElementBox[] = [];
  const roots = (): Root[] => [...changes.roots.all.keys()];
  const changes = new Changes(
    { window, emulated, tree, nodes, sheets, volatile, refreshed: (box) => (restyled.push(box), note(box)), changed },
    {
      modal: (dialog) => void shownModally.add(dialog),
      moved(element) {
        const box = overlays.hasDeclaredModal && tree.boxOf(element);
        if (box && overlays.remeasure(box)) changes.changed();
      },
      notify(source, text, urgent) {
        announcer.notify(source, text, urgent);
        changes.changed();
      },
    },
  );
  const place = watchPlace(window, emulated, hooks, changed);
  changes.roots.adopt(document);

  let first = true;
  let final = false;
  let provesAbsence = false;
  let cancelWait: (() => void) | undefined;
  let cancelPoll: (() => void) | undefined;
  /** The JSON that was last sent for each key of the patch that holds state, such as `focus`. */
  const sent: Record<string, string> = { overlay: "null", active: "0" };

  function conclude(): void {
    final = true;
  }

  /** While a run lasts, looks at the rules that a script holds, since a change to one gives no sign. */
  function pollHeldRules(): void {
    cancelPoll?.();
    if (!emulated && sheets.mayChangeSilently)
      cancelPoll = clock.after(HELD_RULES_MS, () => (changed(), pollHeldRules()));
  }

  function nearestBox(node: Node): Box | undefined {
    return tree.boxOf(node) ?? tree.boxOf(flatClosest(node, (element) => tree.boxOf(element)) ?? document);
  }

  function idOf(node: Node): NodeId | undefined {
    const box = tree.boxOf(node);
    if (box && isText(node)) return box.run?.id ?? (closest(box, isNode)?.absorbed && closest(box, isNode)?.id);
    return box && isNode(box) ? box.id : undefined;
  }

  function nearestId(node: Node): NodeId {
    return idOf(node) ?? closest(nearestBox(node), isNode)?.id ?? NONE;
  }

  /** Whether an element that only `css` reaches is in front of the overlay, or is the wrapper or backdrop of what is. */
  function exposesCssOnly(element: Element): boolean {
    const box = boxAround(element, tree);
    return !!box && (overlays.exposes(box) || (box.node === element && overlays.surrounds(box)));
  }

  function isExposed(node: Node): boolean {
    if (isElement(node) && tracking.idOf(node)) return exposesCssOnly(node);
    const box = tree.boxOf(isText(node) ? (pageParent(node) ?? node) : node) as ElementBox | undefined;
    return !!box && !box.hidden && box.style.visible && overlays.exposes(box);
  }

  function overlay(): Overlay | null {
    if (!overlays.exposed) return null;
    const ids = new Set(
      [...overlays.exposed].sort(inReadingOrder).flatMap((box) => entriesWithin(box).map(({ id }) => id)),
    );
    const cssOnly = [...tracking.cssOnly].flatMap(([id, element]) => (exposesCssOnly(element) ? [id] : []));
    const nested = (id: NodeId): boolean => {
      const parent = nodes.writer.get(id)?.parent;
      return !!parent && (ids.has(parent) || nested(parent));
    };
    return {
      layers: [...overlays.layers.keys()].map(nearestId),
      exposed: [...ids, ...cssOnly].filter((id) => !nested(id)),
    };
  }

  function focus(): Pick<Patch, "focus" | "active"> {
    const element = deepActiveElement(document);
    const box = element && tree.boxOf(element);
    if (!box || box.hidden || (box.tag === "body" && !box.node.ownerDocument.defaultView?.frameElement))
      return { focus: NONE, active: NONE };
    const [descendant] = ariaElements(box, "ActiveDescendant");
    return { focus: nearestId(box.node), active: (descendant && idOf(descendant)) ?? NONE };
  }

  function read(): Patch {
    const concluding = final;
    const thorough = provesAbsence;
    final = provesAbsence = false;
    let busy = changes.apply(concluding);
    if (first) tree.sync(tree.root);
    if (concluding && changes.findClosedRoots(thorough)) busy = changes.apply(false);
    if (concluding) pollHeldRules();
    const invalid = changes.validation.take();
    if (invalid) announcer.notify(invalid.field, invalid.text, true);
    const overlayMayDiffer = concluding && (overlays.undecided || overlays.hasDeclaredModal);
    if (!busy && !first && !invalid && !overlayMayDiffer && !tracking.needsUpdate(concluding)) return {};
    if (overlays.hasDeclaredModal) for (const box of restyled) overlays.remeasure(box);
    overlays.review(concluding);
    nodes.repair();
    tracking.update(roots, concluding, restyled.splice(0));
    const patch = { ...(first && { reset: true as const }), ...nodes.writer.take() };
    const announcements = announcer.take(
      nodes,
      (node) => tree.boxOf(node),
      (box) => overlays.exposes(box),
      first,
    );
    const state = { ...focus(), overlay: overlay() };
    tree.endFlush();
    first = false;
    if (overlays.undecided) cancelWait ??= clock.after(UNDECIDED_MS, () => (conclude(), changed()));
    else {
      cancelWait?.();
      cancelWait = undefined;
    }
    return { ...patch, ...changedOnly(state), ...(announcements.length > 0 && { announcements }) };
  }

  function rest(): void {
    tracking.stop();
    cancelPoll?.();
  }

  /** Drops the keys whose value is the same as when it was last sent. */
  function changedOnly(state: Patch): Patch {
    const fresh = Object.entries(state).filter(([key, value]) => sent[key] !== (sent[key] = JSON.stringify(value)));
    return Object.fromEntries(fresh);
  }

  return {
    flush() {
      if (stopped) return undefined;
      const patch = { ...withoutStyleHooks(read), ...changedOnly({ place: place() }) };
      return Object.keys(patch).length > 0 ? patch : undefined;
    },
    conclude,
    lookForUnread() {
      final = provesAbsence = true;
    },
    track: (tracked) => tracking.track(tracked),
    rest,
    handleOf(id) {
      const entry = nodes.entries.get(id);
      return entry && isRun(entry)
        ? (entry.pieces.find((piece) => piece.text.trim()) ?? entry.container).node
        : (entry?.node ?? tracking.cssOnly.get(id));
    },
    labelOf: (id) => nodes.writer.get(id)?.label,
    nodeOf: (id) => nodes.writer.get(id),
    idOf,
    nearestId,
    idsWithin(element) {
      const box = tree.boxOf(element);
      return box ? entriesWithin(box).map(({ id }) => id) : [];
    },
    elementOf(id) {
      const entry = nodes.entries.get(id);
      return entry ? (isRun(entry) ? entry.container : entry).node : tracking.cssOnly.get(id);
    },
    textsOf(id) {
      const entry = nodes.entries.get(id);
      return entry && isRun(entry) ? entry.pieces.map(({ node }) => node).filter(isText) : [];
    },
    isExposed,
    isObscured(element) {
      const box = tree.boxOf(element);
      return !!box && !box.hidden && box.style.visible && !overlays.exposes(box);
    },
    disabledAround(element) {
      const start = nearestBox(element);
      // A disabled fieldset disables only the form controls in it, so it doesn't count as a disabled ancestor.
      const disables = (box: ElementBox): boolean => (box === start || box.tag !== "fieldset") && isDisabled(box);
      return closest(start, (box) => disables(box as ElementBox))?.node;
    },
    ignoresPointer(element) {
      if (!emulated) return window.getComputedStyle(element).pointerEvents === "none";
      return emulatedPointerEvents(nearestBox(element) as ElementBox | undefined, sheets) === "none";
    },
    popups: () => overlays.popups().map(({ node }) => node),
    layers: () => [...overlays.layers.keys()],
    labelsOf(element) {
      const box = tree.boxOf(element);
      return box ? nodes.references.labelsOf(box) : [];
    },
    roots,
    hidden: () => [...findHidden(tree, lookup), ...findMarkupNames(tree)],
    stop() {
      stopped = true;
      cancelWait?.();
      rest();
      resizes?.disconnect();
      changes.roots.stop();
      hooks.undo();
    },
  };
}
