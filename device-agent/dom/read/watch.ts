// Hooks and listeners for the changes that a MutationObserver can't see.
import { clock } from "../../../src/clock/real.ts";
import { holderOf, Hooks } from "../../core/hooks.ts";
import { elementBehind, type Realm } from "./aria.ts";
import { recordPrivateObjects } from "./early.ts";
import { isElement } from "./flat-tree.ts";
import type { Root } from "./sheets.ts";
import type { ValidationMessages } from "./validation.ts";

export interface Signals {
  /** The animations that are being listened to. */
  readonly followed: WeakSet<Animation>;
  readonly validation: ValidationMessages;
  /** A property or state of the element has changed. */
  state(element: Element): void;
  /** The browser is about to change the element's state, just after the event that is being dispatched. */
  stateSoon(element: Element): void;
  /** A pseudo-class may have changed on `element` and its ancestors, or anywhere if no element is given. */
  pseudo(feature: string, element?: Element): void;
  /** An animation may be changing the element's style. */
  animates(element: Element, running: boolean): void;
  /** The element has a new shadow root or document. */
  contentReplaced(element: Element): void;
  /** The parser has filled this element, and may have attached declarative shadow roots. */
  parsedInto(parent: Element | ShadowRoot): void;
  /** A transition or animation has ended, which may have moved or faded the element. */
  moved(element: Element): void;
  slotted(slot: Element): void;
  sheetLoaded(owner: Element): void;
  modal(dialog: Element): void;
  notify(source: Node, text: string, urgent: boolean): void;
  changed(): void;
}

type Members = Record<string, () => unknown>;

const FIELD_MEMBERS = {
  HTMLInputElement:
    "value checked indeterminate valueAsNumber valueAsDate files stepUp stepDown setRangeText setCustomValidity",
  HTMLTextAreaElement: "value setRangeText setCustomValidity",
  HTMLSelectElement: "value selectedIndex setCustomValidity",
  HTMLOptionElement: "selected",
  HTMLOptionsCollection: "selectedIndex",
  CustomStateSet: "add delete clear",
};

const VALIDATED = [
  "HTMLFormElement",
  "HTMLInputElement",
  "HTMLSelectElement",
  "HTMLTextAreaElement",
  "ElementInternals",
];

const FRAME_MS = 16;
const ANIMATED = /visibility|display|^--/;

/** Calls `then` after each use of a setter or method. */
function onWrite(hooks: Hooks, owner: object | undefined, key: string, then: (self: object) => void): void {
  const holder = holderOf(owner, key);
  if (!holder) return;
  if (!Object.getOwnPropertyDescriptor(holder, key)?.get) return hooks.after(owner as Members, key, then);
  return hooks.setter(owner as Members, key, (proceed, self) => {
    proceed();
    then(self);
  });
}

function ends(animation: Animation): boolean {
  return animation.effect?.getTiming().iterations !== Infinity;
}

/** Reports on an animation that can show or hide its element. */
function follow(animation: Animation, signals: Signals): void {
  const effect = animation.effect as KeyframeEffect | null;
  const target = effect?.target;
  const frames = effect?.getKeyframes?.().filter((frame) => Object.keys(frame).some((key) => ANIMATED.test(key)));
  if (!target || !frames?.length) return;
  const running = (): boolean => animation.playState === "running";
  const report = (): void => signals.animates(target, running());
  report();
  if (signals.followed.has(animation)) return;
  signals.followed.add(animation);
  for (const type of ["finish", "cancel"]) animation.addEventListener(type, report);
  // No event marks a keyframe in the middle, as when one animation shows and then hides a toast, so such an
  // animation is polled.
  const look = (): void => {
    report();
    if (running() && target.isConnected) clock.after(FRAME_MS, look);
  };
  const midway = frames.some(({ computedOffset }) => computedOffset > 0 && computedOffset < 1);
  if (midway && ends(animation)) look();
}

export function watchWindow(window: Realm, hooks: Hooks, signals: Signals): void {
  const prototypeOf = (name: string): Members | undefined =>
    (window[name as keyof Realm] as { prototype: Members } | undefined)?.prototype;
  const written = (self: object): void => {
    const element = elementBehind.get(self) ?? ("nodeType" in self ? self : (self as HTMLOptionsCollection)[0]);
    if (element) signals.state(element as Element);
  };
  for (const [name, keys] of Object.entries(FIELD_MEMBERS)) {
    for (const key of keys.split(" ")) onWrite(hooks, prototypeOf(name), key, written);
  }
  const internals = prototypeOf("ElementInternals");
  for (const key of Object.getOwnPropertyNames(internals ?? {})) {
    if (/^(aria|role|setValidity)/.test(key)) onWrite(hooks, internals, key, written);
  }
  onWrite(hooks, prototypeOf("HTMLAnchorElement"), "onclick", written);
  recordPrivateObjects(window, hooks);
  hooks.after(window.Element.prototype, "attachShadow", (host) => signals.contentReplaced(host));
  for (const name of ["Element", "ShadowRoot"]) {
    hooks.after(prototypeOf(name), "setHTMLUnsafe", (target) =>
      signals.parsedInto(target as object as Element | ShadowRoot),
    );
  }
  for (const name of VALIDATED) {
    hooks.method(prototypeOf(name), "checkValidity", (proceed) => signals.validation.silently(proceed));
  }
  hooks.after(window.HTMLDialogElement?.prototype, "showModal", (dialog) => signals.modal(dialog));
  hooks.after(window.HTMLSlotElement?.prototype, "assign", (slot) => signals.slotted(slot));
  hooks.after(window.CustomElementRegistry?.prototype, "define", () => signals.pseudo(":defined"));
  for (const name of ["Element", "Document"]) {
    hooks.after(prototypeOf(name), "ariaNotify", (source, args) => {
      const [text, options] = args as unknown[];
      signals.notify(
        source as object as Node,
        String(text),
        (options as { priority?: string } | undefined)?.priority === "high",
      );
    });
  }

  hooks.after(window.Element.prototype, "animate", (_element, _args, animation) => follow(animation, signals));
  for (const key of ["play", "pause", "reverse", "finish", "cancel", "currentTime"]) {
    onWrite(hooks, prototypeOf("Animation"), key, (animation) => follow(animation as Animation, signals));
  }
  hooks.after(window.KeyframeEffect?.prototype, "setKeyframes", ({ target }) => {
    if (!target) return;
    signals.state(target);
    for (const animation of target.getAnimations()) follow(animation, signals);
  });
  for (const type of ["hashchange", "popstate"]) hooks.listen(window, type, () => signals.pseudo(":target"));
  hooks.listen(window, "resize", () => signals.changed());
}

/**
 * Listens to one document or shadow root. Many events don't leave a shadow root, so each root needs its own
 * listeners.
 */
export function watchRoot(root: Root, hooks: Hooks, signals: Signals): void {
  const on = <E extends Event>(types: string, handle: (target: Element, event: E) => void): void => {
    const listener = (event: E): void => {
      // An event that the app stopped further out is delivered from there, where its target is a shadow host.
      const target = (
        event.currentTarget === root
          ? event.target
          : event.composedPath().find((each) => (each as Node).getRootNode?.() === root)
      ) as Node | null;
      if (target?.nodeType && isElement(target)) handle(target, event);
    };
    for (const type of types.split(" ")) hooks.listen(root, type, listener);
  };
  on("input change toggle invalid fullscreenchange", (target) => signals.state(target));
  // Leaving a field, or submitting its form, can make it `:user-invalid`.
  on("focusout", (target) => signals.pseudo(":valid", target));
  on("submit reset beforetoggle", (target) => signals.stateSoon(target));
  // A cancelled click puts a checkbox back with no event.
  on("click", (target) => target.localName === "input" && signals.stateSoon(target));
  on("focusin focusout", () => signals.changed());
  on("slotchange", (slot) => signals.slotted(slot));
  on("load error", (target) => {
    if (/^(link|style)$/.test(target.localName)) signals.sheetLoaded(target);
    else if (/^(i?frame|object)$/.test(target.localName)) signals.contentReplaced(target);
  });
  on<TransitionEvent>("transitionrun transitionstart transitionend transitioncancel", (target, event) => {
    if (ANIMATED.test(event.propertyName)) signals.animates(target, /run|start/.test(event.type));
  });
  on("animationstart animationend animationcancel", (target) => signals.animates(target, false));
  on("transitionend animationend", (target) => signals.moved(target));
  on("invalid", (_target, event) => signals.validation.invalid(event));
  on("animationstart", (target) => {
    for (const animation of target.getAnimations?.() ?? []) if (ends(animation)) follow(animation, signals);
  });
  // Only real input changes what is hovered or pressed.
  on("pointerover pointerout", (target, event) => event.isTrusted && signals.pseudo(":hover", target));
  on("pointerdown pointerup", (target, event) => event.isTrusted && signals.pseudo(":active", target));
}

/**
 * Hooks a field's own `value` and `checked`. React defines these on each field, and they call the setter
 * that the prototype had when the field was mounted, which may be from before our hooks.
 */
export function watchField(field: Element, signals: Signals): Hooks | undefined {
  const keys = ["value", "checked"].filter((key) => Object.hasOwn(field, key));
  if (keys.length === 0) return undefined;
  const hooks = new Hooks();
  for (const key of keys) onWrite(hooks, field, key, () => signals.state(field));
  return hooks;
}
