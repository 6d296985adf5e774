import type { Input } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { Need, Perform, Reached, Scene } from "./approach.ts";
import { click } from "./click.ts";
import { EDIT_KEYS, getPasteboard, selectWord, setPasteboard } from "./clipboard.ts";
import { closest, editorOf, findAll, focusOf, isTextField, isWholeField } from "./elements.ts";
import { isFocusable, moveFocus } from "./focus.ts";
import { drag, scroll, swipe, tap } from "./gestures.ts";
import { chordOf, press } from "./keyboard.ts";
import { moveMouse, moveTo } from "./pointer.ts";
import { Refusal, type Stage } from "./stage.ts";
import { prepareTyping } from "./typing.ts";
import { prepareUpload } from "./upload.ts";
import { collapse, expand, pick, prepareAdjust, prepareCustom } from "./widgets.ts";

export interface Action<Given> {
  readonly needs: Need;
  readonly needsLayout?: true;
  /** A person doing this would give the page user activation. */
  readonly unlocks?: true;
  /** Refuses what it can before anything is sent. Nothing means that the runtime should look again. */
  prepare(scene: Scene<Given>): Perform | undefined;
}

/** For an action that makes no sense without an element. */
function on<Given>(prepare: (stage: Stage, reached: Reached, input: Given) => Perform): Action<Given>["prepare"] {
  return ({ stage, reached, input, request }) => {
    if (!reached) throw new Refusal(`${request.input.kind} needs an element`);
    return prepare(stage, reached, input);
  };
}

function pressOn(stage: Stage, reached: Reached | undefined, chord: string): Perform {
  chordOf(stage.window, chord);
  const element = reached?.element;
  const target = element && (findAll(element, isFocusable)[0] ?? closest(element, "[tabindex],a[href],button"));
  if (element && !target) throw new Refusal(`${describeTag(element)} can't take the focus, so no key can reach it`);
  return async () => {
    // A key for a menu or a dialog goes to the part of it that has the focus.
    const inside =
      element && !isFocusable(element) && findAll(element, (at) => at === focusOf(stage.window)).length > 0;
    if (target && !inside) {
      moveFocus(stage, target);
      await clock.yieldTask();
    }
    await press(stage, chord);
  };
}

export const ACTIONS: { [Kind in Input["kind"]]?: Action<Input & { kind: Kind }> } = {
  activate: {
    needs: "enabled",
    unlocks: true,
    prepare: on(
      (stage, reached) => () =>
        reached.element.localName === "option" ? pick(stage, reached) : click(stage, reached.aim),
    ),
  },
  typeText: { needs: "enabled", prepare: prepareTyping },
  increment: { needs: "enabled", prepare: on((stage, { element }) => prepareAdjust(stage, element, 1)) },
  decrement: { needs: "enabled", prepare: on((stage, { element }) => prepareAdjust(stage, element, -1)) },
  expand: { needs: "enabled", prepare: on((stage, reached) => () => expand(stage, reached)) },
  pick: { needs: "enabled", unlocks: true, prepare: on((stage, reached) => () => pick(stage, reached)) },
  collapse: {
    needs: "present",
    prepare: on(
      (stage, { element }) =>
        () =>
          collapse(stage, element),
    ),
  },
  customAction: {
    needs: "enabled",
    unlocks: true,
    prepare: on((stage, reached, { name }) => prepareCustom(stage, reached, name)),
  },
  hover: {
    needs: "touchable",
    prepare: on(
      (stage, { aim }) =>
        () =>
          stage.trusted ? moveMouse(stage, aim, "hovering") : moveTo(stage, aim),
    ),
  },
  reveal: { needs: "inView", prepare: on(() => () => {}) },
  press: { needs: "enabled", prepare: ({ stage, reached, input }) => pressOn(stage, reached, input.key) },
  upload: { needs: "enabled", prepare: on((stage, reached, { files }) => prepareUpload(stage, reached, files)) },
  tap: { needs: "enabled", unlocks: true, prepare: tap },
  longPress: { needs: "enabled", prepare: tap },
  swipe: { needs: "touchable", needsLayout: true, prepare: swipe },
  drag: { needs: "enabled", prepare: drag },
  scroll: { needs: "present", needsLayout: true, prepare: scroll },
  scrollToEdge: { needs: "present", needsLayout: true, prepare: scroll },
  dismiss: { needs: "present", prepare: ({ stage }) => pressOn(stage, undefined, "Escape") },
  dismissKeyboard: {
    needs: "present",
    prepare({ stage }) {
      const focus = focusOf(stage.window);
      return () => {
        if (isWholeField(focus) || isTextField(focus) || editorOf(focus)) moveFocus(stage, undefined);
      };
    },
  },
  edit: {
    needs: "enabled",
    prepare: ({ stage, reached, input: { action } }) =>
      action === "select" ? () => selectWord(focusOf(stage.window)) : pressOn(stage, reached, EDIT_KEYS[action]),
  },
  setPasteboard: {
    needs: "present",
    prepare:
      ({ stage, input }) =>
      () =>
        setPasteboard(stage, input.text),
  },
  getPasteboard: {
    needs: "present",
    prepare:
      ({ stage }) =>
      () =>
        getPasteboard(stage),
  },
};
