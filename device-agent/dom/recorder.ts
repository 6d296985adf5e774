// Reports a person's gestures to `record`. It is a separate script, so that the agent stays small when nothing is
// recorded.
import type { Gesture } from "../../src/protocol/gesture.ts";
import type { InjectedAgent } from "./injected.ts";

const REST_MS = 30;
const SETTLE_MS = 2000;
/** A press that ends further away than this, in pixels, is a drag. */
const DRAG_DISTANCE = 24;
const MODIFIERS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/;
const NOT_TYPED = /^(button|checkbox|color|file|hidden|image|radio|range|reset|submit)$/;

const originOf = (event: Event): HTMLElement => event.composedPath()[0] as HTMLElement;
const isSelect = (event: Event): boolean => event.composedPath().some((each) => each instanceof HTMLSelectElement);

function isEditable(element: HTMLElement): boolean {
  if (element instanceof HTMLInputElement) return !NOT_TYPED.test(element.type) && !element.readOnly;
  return element instanceof HTMLTextAreaElement || element.isContentEditable;
}

/** The key's name for `press`. A key that only edits text has none, since a `type` gesture reports the result. */
function nameOf(event: KeyboardEvent): string | undefined {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const origin = originOf(event);
  // Autofill sends a `keydown` with no key.
  if (!key || MODIFIERS.test(key) || event.isComposing || (isSelect(event) && key !== "Tab")) return undefined;
  const shortcut = (ctrlKey || metaKey) && !altKey && !/^([acvxyz]|Backspace|Delete|Arrow.*)$/i.test(key);
  if (isEditable(origin) && !shortcut && !/^(Enter|Escape|Tab|ArrowUp|ArrowDown)$/.test(key)) return undefined;
  const held = [ctrlKey && "Control", altKey && "Alt", metaKey && "Meta", shiftKey && key.length > 1 && "Shift"];
  return [...held.filter(Boolean), key === " " ? "Space" : key].join("+");
}

function heldKeys({ ctrlKey, altKey, metaKey, shiftKey }: MouseEvent): string {
  return [ctrlKey && "Control", altKey && "Alt", metaKey && "Meta", shiftKey && "Shift"].filter(Boolean).join("+");
}

/** Frameworks generate ids and class names with digits or colons in them, and those differ between builds. */
const isWritten = (name: string): boolean => /^[a-z][a-z_-]*$/i.test(name);

/** A selector that matches only this element, or "" inside a shadow root. It is for a click on something with no name. */
function selectorFor(element: Element): string {
  if (element.getRootNode() !== document || element === document.body) return "";
  const path: string[] = [];
  for (let at: Element | null = element; at; at = at.parentElement) {
    const classes = [...at.classList].filter(isWritten).slice(0, 1);
    const own = isWritten(at.getAttribute("id") ?? "") ? `#${at.id}` : [CSS.escape(at.localName), ...classes].join(".");
    const siblings = [...(at.parentElement?.children ?? [])];
    const hasTwin = siblings.some((sibling) => sibling !== at && sibling.matches(own));
    path.unshift(hasTwin ? `${own}:nth-child(${siblings.indexOf(at) + 1})` : own);
    if (document.querySelectorAll(path.join(" > ")).length === 1) break;
  }
  return path.join(" > ");
}

/** The direction of a move by one entry in the tab's history. A longer jump is recorded as an `open`. */
function directionOf(from: number | undefined, to: number | undefined): string {
  const distance = (to ?? NaN) - (from ?? NaN);
  return distance === -1 ? "back" : distance === 1 ? "forward" : "";
}

/**
 * `name` is the key of the document's agent. Gestures are sent through the agent, so that they keep their order
 * among its patches.
 */
export function startRecorder(name: string): void {
  const later = setTimeout.bind(window);
  let latestWait = 0;
  let pointer = { x: -1, y: -1, down: false };
  /** Whether a pointer or key is down. The click that follows has then been reported already. */
  let inputUnderWay = false;
  /** Where the pointer went down, until the press has ended as a click or a drag. */
  let pressStart: { readonly x: number; readonly y: number } | undefined;

  function findAgent(): InjectedAgent | undefined {
    let view: Window = window;
    while (view.frameElement) view = view.parent;
    return Reflect.get(view, `${name}Agent`) as InjectedAgent | undefined;
  }

  function report(kind: Gesture["kind"], event?: Event, ...texts: string[]): void {
    const injected = findAgent();
    if (!injected) return;
    const elements = (event?.composedPath() ?? []).flatMap((each) =>
      each instanceof Element ? [(each instanceof HTMLLabelElement && each.control) || each] : [],
    );
    const path = elements.flatMap((element) => injected.idOf(element) ?? []);
    const { agent } = injected;
    agent.report({ type: "gesture", kind, path, texts });
    // `join` makes the agent credit the work that the app begins next to this gesture.
    if (event && kind !== "over" && kind !== "scroll") agent.receive({ type: "join" });
    if (kind !== "rest" && kind !== "scroll") rest();
  }

  function rest(): void {
    const wait = ++latestWait;
    const live = (): boolean => wait === latestWait;
    const settle = async (): Promise<void> => {
      if (live()) await findAgent()?.agent.settler?.settled({ strictness: "outcome", withinMs: SETTLE_MS }, live);
      if (live()) report("rest");
    };
    if (!pointer.down) later(() => void settle(), REST_MS);
  }

  function on<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => unknown): void {
    window.addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, passive: true });
  }

  function release(): void {
    later(() => (inputUnderWay = false));
    if (!pointer.down) return;
    pointer = { ...pointer, down: false };
    rest();
  }

  function edited(event: Event): void {
    const origin = originOf(event);
    if (origin instanceof HTMLSelectElement) return report("select", event, origin.selectedOptions[0]?.label ?? "");
    if (origin instanceof HTMLInputElement && origin.files) {
      return report("upload", event, ...Array.from(origin.files, (file) => file.name));
    }
    if (isEditable(origin)) report("type", event, "value" in origin ? String(origin.value) : origin.innerText.trim());
  }

  // An element that slides under a resting pointer gets `pointerover` too.
  on(
    "pointerover",
    (event) => !pointer.down && (event.x !== pointer.x || event.y !== pointer.y) && report("over", event),
  );
  on("pointermove", ({ x, y }) => (pointer = { ...pointer, x, y }));
  on("pointerdown", (event) => {
    inputUnderWay = true;
    pressStart = undefined;
    if (event.button > 2 || isSelect(event)) return;
    // In a field, other clicks and drags only select text or paste it, and `type` tells the result.
    const editing = isEditable(originOf(event));
    const held = heldKeys(event);
    if (editing && (event.button > 0 || held)) return;
    if (event.button === 1) return report("otherClick", event, "a middle click");
    if (event.button === 2) return report("rightClick", event, held, selectorFor(originOf(event)));
    if (!editing) pressStart = { x: event.x, y: event.y };
    pointer = { ...pointer, down: true };
    report("down", event, held, selectorFor(originOf(event)));
  });
  on("pointerup", (event) => {
    const far = pressStart && Math.hypot(event.x - pressStart.x, event.y - pressStart.y) > DRAG_DISTANCE;
    // A drag that selected text is reported with no element, so that it becomes no step.
    if (far) report("drop", getSelection()?.type === "Range" ? undefined : event);
    pressStart = undefined;
  });
  // HTML drag and drop cancels the pointer. It ends with no `drop` where nothing takes it.
  for (const type of ["drop", "dragend"] as const) {
    on(type, (event) => {
      if (pressStart) report("drop", type === "drop" ? event : undefined);
      pressStart = undefined;
    });
  }
  on("dblclick", (event) => !isEditable(originOf(event)) && report("doubleClick"));
  on("keydown", (event) => {
    const key = nameOf(event);
    inputUnderWay = true;
    if (key) report("key", event, key);
  });
  for (const type of ["pointerup", "pointercancel", "keyup"] as const) on(type, release);
  on("click", (event) => !inputUnderWay && event.detail === 0 && !isSelect(event) && report("click", event));
  on("wheel", () => report("scroll"));
  on("scroll", () => pointer.down && report("scroll"));
  on("beforeinput", (event) => event.inputType !== "insertLineBreak" && isEditable(originOf(event)) && edited(event));
  // Some drivers and password managers fill a field with events of their own making.
  window.addEventListener("input", (event) => (event.isTrusted || !inputUnderWay) && edited(event), true);

  for (const dialog of ["alert", "confirm", "prompt"] as const) {
    const show = window[dialog].bind(window) as (...args: unknown[]) => unknown;
    Reflect.set(window, dialog, (...args: unknown[]) => {
      const answer = show(...args);
      report(
        answer === false || answer === null ? "cancel" : "accept",
        undefined,
        ...(typeof answer === "string" ? [answer] : []),
      );
      return answer;
    });
  }

  if (window !== window.top) return;
  // The address bar and the browser's own buttons bring a document with no `navigate` event before it.
  const navigation = Reflect.get(window, "navigation") as Navigation | undefined;
  navigation?.addEventListener("navigate", ({ destination, navigationType, userInitiated }) => {
    const isButton = navigationType === "traverse" && userInitiated;
    if (!destination.sameDocument && !isButton) report("leave");
    else if (isButton && destination.sameDocument) {
      report("arrive", undefined, destination.url, directionOf(navigation.currentEntry?.index, destination.index));
    }
  });
  const { navigationType, from, entry } = navigation?.activation ?? {};
  const how = navigationType === "traverse" ? directionOf(from?.index, entry?.index) : navigationType;
  report("arrive", undefined, location.href, how ?? "");
}
