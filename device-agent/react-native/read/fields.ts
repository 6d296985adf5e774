import { type Canonical, componentPropsOf } from "../react-internals.ts";
import { textOf } from "./exposure.ts";
import type { View } from "./view.ts";

/** An uncontrolled field's text lives on the native side, so we keep what was put there. */
const written = new WeakMap<Canonical, string>();

export function fieldText(view: View): string {
  const { props, canonical } = view;
  if (typeof props["value"] === "string") return props["value"];
  if (view.children.length > 0) return textOf(view);
  return (canonical && written.get(canonical)) ?? props.text ?? "";
}

export function noteFieldText(view: View, text: string): void {
  if (view.canonical) written.set(view.canonical, text);
  view.touch();
}

/** iOS's `textContentType` and Android's `autoComplete`, into which the web's names are folded. */
const secretContent = /password|one-?time-?code|otp|creditCard(Number|SecurityCode|Expiration)|cc-(number|csc|exp)/i;

export function isSecret({ props, fiber }: View): boolean {
  // Where `textContentType` is set, iOS's view isn't told the `autoComplete` that the app wrote.
  const given = componentPropsOf(fiber).map(({ autoComplete }) => autoComplete);
  return !!props["secureTextEntry"] || secretContent.test([props.textContentType, props.autoComplete, ...given].join());
}
