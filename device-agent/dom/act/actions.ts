import type { Input } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { Need, Perform, Reached, ActionCall } from "./actionability.ts";
import { click } from "./click.ts";
import { EDIT_KEYS, getPasteboard, selectWord, setPasteboard } from "./clipboard.ts";
import { closest, editorOf, findAll, focusOf, isTextField, isPickerField } from "./elements.ts";
import { isFocusable, moveFocus } from "./focus.ts";
import { drag, scroll, swipe, tap } from "./gestures.ts";
import { chordOf, press } from "./keyboard.ts";
import { moveMouse, moveTo } from "./pointer.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";
import { prepareTyping } from "./typing.ts";
import { prepareUpload } from "./upload.ts";
import { collapse, expand, pick, prepareAdjust, prepareCustom } from "./widgets.ts";

export interface Action<Given> {
  readonly needs: Need;
  readonly needsLayout?: true;
  /** A person doing this would give the page user activation. */
  readonly unlocks?: true;
  /** Refuses what it can before anything is sent. Nothing means that the runtime should look again. */
  prepare(call: ActionCall<Given>): Perform | undefined;
}

/** For an action that makes no sense without an element. */
function on<Given>(prepare: (state: ActorState, reached: Reached, input: Given) => Perform): Action<Given>["prepare"] {
  return ({ state, reached, input, request }) => {
    if (!reached) throw new ActionRefused(`${request.input.kind} needs an element`);
    return prepare(state, reached, input);
  };
}

function pressOn(state: ActorState, reached: Reached | undefined, chord: string): Perform {
  chordOf(state.window, chord);
  const element = reached?.element;
  const target = element && (findAll(element, isFocusable)[0] ?? closest(element, "[tabindex],a[href],button"));
  if (element && !target)
    throw new ActionRefused(`${describeTag(element)} can't take the focus, so no key can reach it`);
  return async () => {
    // A key for a menu or a dialog goes to the part of it that has the focus.
    const inside =
      element && !isFocusable(element) && findAll(element, (at) => at === focusOf(state.window)).length > 0;
    if (target && !inside) {
      moveFocus(state, target);
      await clock.yieldTask();
    }
    await press(state, chord);
  };
}

export const ACTIONS: { [Kind in Input["kind"]]?: Action<Input & { kind: Kind }> } = {
  activate: {
    needs: "enabled",
    unlocks: true,
    prepare: on(
      (state, reached) => () =>
        reached.element.localName === "option" ? pick(state, reached) : click(state, reached.aim),
    ),
  },
  typeText: { needs: "enabled", prepare: prepareTyping },
  increment: { needs: "enabled", prepare: on((state, { element }) => prepareAdjust(state, element, 1)) },
  decrement: { needs: "enabled", prepare: on((state, { element }) => prepareAdjust(state, element, -1)) },
  expand: { needs: "enabled", prepare: on((state, reached) => () => expand(state, reached)) },
  pick: { needs: "enabled", unlocks: true, prepare: on((state, reached) => () => pick(state, reached)) },
  collapse: {
    needs: "present",
    prepare: on(
      (state, { element }) =>
        () =>
          collapse(state, element),
    ),
  },
  customAction: {
    needs: "enabled",
    unlocks: true,
    prepare: on((state, reached, { name }) => prepareCustom(state, reached, name)),
  },
  hover: {
    needs: "touchable",
    prepare: on(
      (state, { aim }) =>
        () =>
          state.trusted ? moveMouse(state, aim, "hovering") : moveTo(state, aim),
    ),
  },
  reveal: { needs: "inView", prepare: on(() => () => {}) },
  press: { needs: "enabled", prepare: ({ state, reached, input }) => pressOn(state, reached, input.key) },
  upload: { needs: "enabled", prepare: on((state, reached, { files }) => prepareUpload(state, reached, files)) },
  tap: { needs: "enabled", unlocks: true, prepare: tap },
  longPress: { needs: "enabled", prepare: tap },
  swipe: { needs: "touchable", needsLayout: true, prepare: swipe },
  drag: { needs: "enabled", prepare: drag },
  scroll: { needs: "present", needsLayout: true, prepare: scroll },
  scrollToEdge: { needs: "present", needsLayout: true, prepare: scroll },
  dismiss: { needs: "present", prepare: ({ state }) => pressOn(state, undefined, "Escape") },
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
    prepare: ({ state, reached, input: { action } }) =>
      action === "select" ? () => selectWord(focusOf(state.window)) : pressOn(state, reached, EDIT_KEYS[action]),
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
