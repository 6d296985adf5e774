// The web's handler for each kind of input.
import type { Input } from "../../../src/protocol/input.ts";
import { describeTag, flatContains } from "../read/flat-tree.ts";
import type { ActionCall, Need, Perform, Reached } from "./actionability.ts";
import { type Acting, ActionRefused } from "./actor-state.ts";
import { click } from "./click.ts";
import { EDIT_KEYS, getPasteboard, selectWord, setPasteboard } from "./clipboard.ts";
import { closest, editorOf, findAll, focusOf, isPickerField, isTextField } from "./elements.ts";
import { runImmediateWork } from "./events.ts";
import { isFocusable, moveFocus } from "./focus.ts";
import { drag, scroll, swipe, tap } from "./gestures.ts";
import { press } from "./keyboard.ts";
import { chordOf } from "./keys.ts";
import { mouseOf } from "./mouse.ts";
import { prepareTyping } from "./typing.ts";
import { prepareUpload } from "./upload.ts";
import { collapse, expand, pick, prepareAdjust, prepareCustom } from "./widgets.ts";

export interface Action<Given> {
  readonly needs: Need;
  readonly needsLayout?: true;
  /** Refuses what it can before anything is sent. It returns undefined when the runtime should look again. */
  prepare(call: ActionCall<Given>): Perform | undefined;
}

/** For an action that makes no sense without an element. */
function on<Given>(prepare: (acting: Acting, reached: Reached, input: Given) => Perform): Action<Given>["prepare"] {
  return (call) => {
    if (!call.reached) throw new ActionRefused(`${call.request.input.kind} needs an element`);
    return prepare(call, call.reached, call.input);
  };
}

function prepareKey(acting: Acting, reached: Reached | undefined, chord: string): Perform {
  const { state } = acting;
  chordOf(state.window, chord);
  const element = reached?.element;
  const target = element && (findAll(element, isFocusable)[0] ?? closest(element, "[tabindex],a[href],button"));
  if (element && !target)
    throw new ActionRefused(`${describeTag(element)} can't take the focus, so no key can reach it`);
  return async () => {
    // A key for a menu or a dialog goes to the part of it that has the focus.
    const inside = element && !isFocusable(element) && flatContains(element, focusOf(state.window));
    if (target && !inside) {
      moveFocus(state, target);
      await runImmediateWork(acting);
    }
    await press(state, chord);
  };
}

/** Inputs that `dom/navigate.ts`, the core agent or the Playwright link performs. */
type PerformedElsewhere = "open" | "back" | "forward" | "reload" | "closeTab" | "code" | "takeScreenshot";
/** Inputs that mean nothing on the web. */
type NativeOnly = "rotor" | "magicTap";

/** Every other kind of input must have an entry, so the compiler names a new one that has none. */
export const ACTIONS: {
  [Kind in Exclude<Input["kind"], PerformedElsewhere | NativeOnly>]: Action<Input & { kind: Kind }>;
} = {
  activate: {
    needs: "enabled",
    prepare: on(
      (acting, reached, { holding }) =>
        () =>
          reached.element.localName === "option" ? pick(acting, reached) : click(acting, reached, { holding }),
    ),
  },
  doubleClick: {
    needs: "enabled",
    prepare: on(
      (acting, reached, { holding }) =>
        () =>
          click(acting, reached, { count: 2, holding }),
    ),
  },
  rightClick: {
    needs: "enabled",
    prepare: on(
      (acting, reached, { holding }) =>
        () =>
          click(acting, reached, { button: "right", holding }),
    ),
  },
  typeText: { needs: "enabled", prepare: prepareTyping },
  increment: { needs: "enabled", prepare: on((acting, { element }) => prepareAdjust(acting, element, 1)) },
  decrement: { needs: "enabled", prepare: on((acting, { element }) => prepareAdjust(acting, element, -1)) },
  expand: { needs: "enabled", prepare: on((acting, reached) => () => expand(acting, reached)) },
  pick: { needs: "enabled", prepare: on((acting, reached) => () => pick(acting, reached)) },
  collapse: { needs: "present", prepare: on((acting, reached) => () => collapse(acting, reached.element)) },
  customAction: { needs: "enabled", prepare: on((acting, reached, { name }) => prepareCustom(acting, reached, name)) },
  hover: { needs: "touchable", prepare: on((acting, reached) => () => mouseOf(acting).move(reached.aim)) },
  reveal: { needs: "inView", prepare: on(() => () => {}) },
  press: { needs: "enabled", prepare: (call) => prepareKey(call, call.reached, call.input.key) },
  upload: { needs: "enabled", prepare: on((acting, reached, { files }) => prepareUpload(acting, reached, files)) },
  tap: { needs: "enabled", prepare: tap },
  longPress: { needs: "enabled", prepare: tap },
  swipe: { needs: "touchable", needsLayout: true, prepare: swipe },
  drag: { needs: "enabled", prepare: drag },
  scroll: { needs: "present", needsLayout: true, prepare: scroll },
  scrollToEdge: { needs: "present", needsLayout: true, prepare: scroll },
  dismiss: { needs: "present", prepare: (call) => prepareKey(call, undefined, "Escape") },
  dismissKeyboard: {
    needs: "present",
    prepare({ state }) {
      const focus = focusOf(state.window);
      return () => {
        if (isPickerField(focus) || isTextField(focus) || editorOf(focus)) moveFocus(state, undefined);
      };
    },
  },
  edit: {
    needs: "enabled",
    prepare: ({ input: { action }, ...call }) =>
      action === "select"
        ? () => selectWord(focusOf(call.state.window))
        : prepareKey(call, call.reached, EDIT_KEYS[action]),
  },
  setPasteboard: {
    needs: "present",
    prepare:
      ({ state, input }) =>
      () =>
        setPasteboard(state, input.text),
  },
  getPasteboard: {
    needs: "present",
    prepare:
      ({ state }) =>
      () =>
        getPasteboard(state),
  },
};
