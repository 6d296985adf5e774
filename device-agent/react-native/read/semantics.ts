import type { NodeAction, Semantics } from "../../../src/protocol/node.ts";
import { roleTraits, type Trait } from "../../../src/protocol/traits.ts";
import { android } from "../native.ts";
import { componentPropsOf } from "../react-internals.ts";
import { contentOf, isElement } from "./exposure.ts";
import { fieldText, isSecret } from "./fields.ts";
import { activated, declaredLevel, declaredRole, dialogs, leafRoles, messages, writtenRole } from "./roles.ts";
import { headerTitle, isPresented } from "./screens.ts";
import { isUnreadable } from "./unreadable.ts";
import type { View } from "./view.ts";

type Draft = { -readonly [Key in keyof Semantics]: Semantics[Key] };

const writtenTraits: Readonly<Record<string, Trait>> = {
  imagebutton: "image",
  keyboardkey: "keyboardKey",
  summary: "summaryElement",
};

/** Android turns these into its own actions, and iOS sends the last two from its swipes. */
const standardActions = ["activate", "increment", "decrement"] as const;

/** Collapses white space. Nothing checks the types of an app's props, so this also takes a number given by mistake. */
export const tidy = (text: string | undefined): string => (text ? String(text).replace(/\s+/g, " ").trim() : "");

export function isDisabled({ kind, props }: View): boolean {
  if (props.accessibilityState?.disabled) return true;
  return kind === "switch" && (props["disabled"] === true || props["enabled"] === false);
}

export function isOn({ props }: View): boolean {
  return props[android ? "on" : "value"] === true;
}

/** Whether the view is modal: while it shows, the screen reader reaches nothing outside it. */
export function isLayer(view: View): boolean {
  return view.kind === "modal" || isPresented(view) || (!android && view.props["accessibilityViewIsModal"] === true);
}

export function declares({ props }: View, action: string): boolean {
  return props.accessibilityActions?.some(({ name }) => name === action) ?? false;
}

export function takesTouches({ kind, props }: View): boolean {
  return kind !== "scroller" && kind !== "modal" && !!(props["onClick"] ?? props["onResponderRelease"]);
}

function roleOf(view: View, element: boolean): string {
  const declared = declaredRole(view);
  if (view.kind === "field") return declared === "searchbox" || declared === "combobox" ? declared : "textbox";
  if (declared && (element || !leafRoles.has(declared))) return declared;
  // A modal that contains a view with the dialog role is only a container, so that there aren't two dialogs.
  if (isLayer(view)) return view.dialog ? "generic" : "dialog";
  if (!element) return "generic";
  if (view.kind === "image") return "image";
  const onlyText = view.kind === "text" || !(view.props.accessibilityLabel || takesTouches(view));
  return onlyText && contentOf(view) ? "text" : "generic";
}

function labelOf(view: View, role: string, element: boolean): string | undefined {
  const own = view.borrowedLabel || view.props.accessibilityLabel;
  if (view.kind === "field") return own || view.props.placeholder;
  if (element) return own || contentOf(view);
  if (dialogs.has(role)) return own || view.heading?.semantics?.label;
  // VoiceOver never reads the label of a view that is neither an element nor holds any.
  return android || view.nodes.length > 0 ? own : undefined;
}

function valueOf(view: View, role: string): string | undefined {
  if (view.kind === "field") return fieldText(view);
  const { min, max, now, text } = view.props.accessibilityValue ?? {};
  if (text) return tidy(text);
  if (typeof min === "number" && typeof max === "number" && typeof now === "number" && max > min) {
    // iOS really does leave `min` out of the numerator (RCTViewComponentView).
    return android ? String(Math.trunc(now)) : `${Math.round((100 * now) / (max - min))}%`;
  }
  const onlyText = messages.has(role) && view.nodes.every((node) => node.semantics?.role === "text");
  return onlyText ? tidy(contentOf(view)) : undefined;
}

/** An image's `uri`, or the `href` that a link of Expo Router or React Navigation is given. */
function urlOf({ kind, props, fiber }: View, role: string): string | undefined {
  if (role !== "link" && kind !== "image") return undefined;
  const url =
    kind === "image"
      ? [props.source].flat()[0]?.uri
      : (props["href"] ?? componentPropsOf(fiber).find(({ href }) => href)?.["href"]);
  return typeof url === "string" && !url.startsWith("data:") ? url : undefined;
}

function traitsOf(view: View, role: string): Trait[] {
  const { kind, props } = view;
  const state = props.accessibilityState ?? {};
  const written = writtenRole(view) ?? "";
  const checked = kind === "switch" ? isOn(view) : state.checked;
  const traits = new Set([
    ...(roleTraits[role] ?? []),
    writtenTraits[written],
    isDisabled(view) && "notEnabled",
    state.selected && "selected",
    state.busy && "busy",
    checked === "mixed" && "mixed",
    checked === true && (written === "togglebutton" ? "pressed" : "checked"),
    state.expanded === true && "expanded",
    state.expanded === false && "collapsed",
  ] as const);
  if (kind === "field") {
    traits.add("textEntry");
    if (props["multiline"]) traits.add("textArea");
    if (props["secureTextEntry"]) traits.add("secureTextField");
    if (props["editable"] === false) traits.add("readOnly");
  }
  return [...traits].filter((trait) => typeof trait === "string").sort();
}

function actionsOf(view: View, role: string): NodeAction[] {
  const { kind, props } = view;
  const actions: NodeAction[] = [];
  const tapped = android ? declares(view, "activate") : props["onAccessibilityTap"];
  if (kind === "field" || kind === "switch" || activated.has(role) || tapped || takesTouches(view)) {
    actions.push("activate");
  }
  if (kind === "field" && props["editable"] !== false) actions.push("typeText");
  for (const name of ["increment", "decrement"] as const) {
    // VoiceOver adjusts only what has the trait; TalkBack only what declares the action.
    if (declares(view, name) || (!android && role === "slider")) actions.push(name);
  }
  for (const { name, label } of props.accessibilityActions ?? []) {
    const standard = standardActions.some((known) => known === name);
    // iOS lists every declared action as a custom one, and that is the only way to its `activate`.
    if (!standard || (!android && (label || name === "activate"))) actions.push({ custom: tidy(label || name) });
  }
  return actions;
}

/**
 * The semantics of a view that the screen reader can reach, or nothing for a mere wrapper. The view's children
 * must have been projected first.
 */
export function describe(view: View, element = isElement(view)): Semantics | undefined {
  if (view.kind === "span" && !element) return undefined;
  const title = tidy(headerTitle(view));
  if (title) return { role: "heading", label: title, traits: ["header"], level: 2 };
  const { props } = view;
  const role = roleOf(view, element);
  const label = tidy(labelOf(view, role, element));
  const identifier = tidy(props.testID || props.nativeID);
  const scrollable = view.kind === "scroller" && props["scrollEnabled"] !== false;
  const live = android && !!props.accessibilityLiveRegion && props.accessibilityLiveRegion !== "none";

  if (role === "text" && !props.testID) {
    const [first] = view.nodes;
    const onlyLink = view.nodes.length === 1 && first?.semantics?.label === label;
    if (view.lendsLabel || onlyLink || (!label && !live)) return undefined;
  }
  const unreadable = isUnreadable(view);
  const matters = element || label || identifier || scrollable || live || unreadable || isLayer(view);
  if (role === "generic" && !matters) return undefined;

  const semantics: Draft = { role };
  const speaks = element || role !== "generic";
  const value = speaks && valueOf(view, role);
  const hint = speaks && tidy(props.accessibilityHint);
  const traits = speaks ? traitsOf(view, role) : [];
  const actions = element ? actionsOf(view, role) : [];
  if (label) semantics.label = label;
  if (value) semantics.value = value;
  if (hint) semantics.hint = hint;
  if (identifier) semantics.identifier = identifier;
  if (traits.length > 0) semantics.traits = traits;
  if (actions.length > 0) semantics.actions = actions;
  if (role === "heading") semantics.level = declaredLevel(view) ?? 2;
  else if (role === "treeitem" && declaredLevel(view)) semantics.level = declaredLevel(view);
  if (scrollable) semantics.scrollable = true;
  if (unreadable) semantics.unreadable = true;
  if (view.kind === "field" && props.placeholder) semantics.placeholder = tidy(props.placeholder);
  const url = urlOf(view, role);
  if (url) semantics.url = url;
  if (view.kind === "field" && isSecret(view)) semantics.secret = true;
  return semantics;
}
