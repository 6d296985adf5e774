// Tells `record` what a person does. It is a script of its own, so that no agent carries it.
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

/** The key's name for `press`, unless it only edits text: `type` covers that. */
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

/** Names a click that `activate` wouldn't repeat. */
function oddClick({ button, ctrlKey, altKey, metaKey, shiftKey }: PointerEvent): string | undefined {
  if (button === 1 || button === 2) return button === 1 ? "a middle click" : "a right click";
  const held = [ctrlKey && "Control", altKey && "Alt", metaKey && "Meta", shiftKey && "Shift"].filter(Boolean);
  return held.length > 0 ? `a click with ${held.join("+")} held` : undefined;
}

/** `name` finds the document's agent. Gestures go out through it, to keep their place among its patches. */
export function startRecorder(name: string): void {
  const later = setTimeout.bind(window);
  let turns = 0;
  let pointer = { x: -1, y: -1, down: false };
  /** A pointer or key is behind the next click. */
  let claimed = false;
  /** Where the pointer went down, until the press has ended as a click or a drag. */
  let grip: { readonly x: number; readonly y: number } | undefined;

  function findAgent(): InjectedAgent | undefined {
    let view: Window = window;
    while (view.frameElement) view = view.parent;
    return Reflect.get(view, Symbol.for(name)) as InjectedAgent | undefined;
  }

  function tell(kind: Gesture["kind"], event?: Event, ...texts: string[]): void {
    const injected = findAgent();
    if (!injected) return;
    const elements = (event?.composedPath() ?? []).flatMap((each) =>
      each instanceof Element ? [(each instanceof HTMLLabelElement && each.control) || each] : [],
    );
    const path = elements.flatMap((element) => injected.idOf(element) ?? []);
    const { agent } = injected;
    agent.report({ type: "gesture", kind, path, texts });
    // From here on, the work that the app begins is this gesture's.
    if (event && kind !== "over" && kind !== "scroll") agent.receive({ type: "join" });
    if (kind !== "rest" && kind !== "scroll") rest();
  }

  function rest(): void {
    const turn = ++turns;
    const live = (): boolean => turn === turns;
    const settle = async (): Promise<void> => {
      if (live()) await findAgent()?.agent.settler?.settled({ strictness: "outcome", withinMs: SETTLE_MS }, live);
      if (live()) tell("rest");
    };
    if (!pointer.down) later(() => void settle(), REST_MS);
  }

  function on<Type extends keyof WindowEventMap>(type: Type, hear: (event: WindowEventMap[Type]) => unknown): void {
    window.addEventListener(type, (event) => event.isTrusted && hear(event), { capture: true, passive: true });
  }

  function release(): void {
    later(() => (claimed = false));
    if (!pointer.down) return;
    pointer = { ...pointer, down: false };
    rest();
  }

  function edited(event: Event): void {
    const origin = originOf(event);
    if (origin instanceof HTMLSelectElement) return tell("select", event, origin.selectedOptions[0]?.label ?? "");
    if (origin instanceof HTMLInputElement && origin.files) {
      return tell("upload", event, ...Array.from(origin.files, (file) => file.name));
    }
    if (isEditable(origin)) tell("type", event, "value" in origin ? String(origin.value) : origin.innerText.trim());
  }

  // An element that slides under a resting pointer gets `pointerover` too.
  on(
    "pointerover",
    (event) => !pointer.down && (event.x !== pointer.x || event.y !== pointer.y) && tell("over", event),
  );
  on("pointermove", ({ x, y }) => (pointer = { ...pointer, x, y }));
  on("pointerdown", (event) => {
    claimed = true;
    grip = undefined;
    if (event.button > 2 || isSelect(event)) return;
    // In a field, other clicks and drags only select text or paste it, and `type` tells the result.
    const editing = isEditable(originOf(event));
    const odd = oddClick(event);
    if (odd) return editing || tell("otherClick", event, odd);
    if (!editing) grip = { x: event.x, y: event.y };
    pointer = { ...pointer, down: true };
    tell("down", event);
  });
  on("pointerup", (event) => {
    const far = grip && Math.hypot(event.x - grip.x, event.y - grip.y) > DRAG_DISTANCE;
    // Selecting text lands on no element, as far as a step goes.
    if (far) tell("drop", getSelection()?.type === "Range" ? undefined : event);
    grip = undefined;
  });
  // HTML drag and drop cancels the pointer. It ends with no `drop` where nothing takes it.
  for (const type of ["drop", "dragend"] as const) {
    on(type, (event) => {
      if (grip) tell("drop", type === "drop" ? event : undefined);
      grip = undefined;
    });
  }
  on("dblclick", (event) => !isEditable(originOf(event)) && tell("doubleClick"));
  on("keydown", (event) => {
    const key = nameOf(event);
    claimed = true;
    if (key) tell("key", event, key);
  });
  for (const type of ["pointerup", "pointercancel", "keyup"] as const) on(type, release);
  on("click", (event) => !claimed && event.detail === 0 && !isSelect(event) && tell("click", event));
  on("wheel", () => tell("scroll"));
  on("scroll", () => pointer.down && tell("scroll"));
  on("beforeinput", (event) => event.inputType !== "insertLineBreak" && isEditable(originOf(event)) && edited(event));
  // Some drivers and password managers fill a field with events of their own making.
  window.addEventListener("input", (event) => (event.isTrusted || !claimed) && edited(event), true);

  for (const dialog of ["alert", "confirm", "prompt"] as const) {
    const show = window[dialog].bind(window) as (...args: unknown[]) => unknown;
    Reflect.set(window, dialog, (...args: unknown[]) => {
      const answer = show(...args);
      tell(
        answer === false || answer === null ? "cancel" : "accept",
        undefined,
        ...(typeof answer === "string" ? [answer] : []),
      );
      return answer;
    });
  }

  if (window !== window.top) return;
  // The address bar, and the browser's own buttons, bring a document with no `navigate` before it.
  const navigation = Reflect.get(window, "navigation") as EventTarget | undefined;
  navigation?.addEventListener("navigate", (event) => {
    const { destination, navigationType, userInitiated } = event as NavigateEvent;
    if (!destination.sameDocument && !(navigationType === "traverse" && userInitiated)) tell("leave");
    else if (navigationType === "traverse" && userInitiated && destination.sameDocument)
      tell("arrive", undefined, destination.url);
  });
  tell("arrive", undefined, location.href);
}
