import type { HiddenNode } from "../../../src/protocol/node.ts";
import { android } from "../native.ts";
import { contentOf, mutedBy, skippedBy, undrawnBy } from "./exposure.ts";
import { declaredRole } from "./roles.ts";
import { describe } from "./semantics.ts";
import type { View } from "./view.ts";

const LIMIT = 2000;

/** Names a view in a message. */
export function nameOf(view: View): string {
  const { testID, accessibilityLabel } = view.props;
  const label = view.semantics?.label ?? accessibilityLabel;
  if (label) return JSON.stringify(label);
  return testID ? `the view with testID ${JSON.stringify(testID)}` : "a view";
}

function causeOf(view: View): string | undefined {
  for (const at of view.path()) {
    const cause = undrawnBy(at);
    if (cause) return cause === "display: none" ? `${cause} on ${nameOf(at)}` : cause;
  }
  for (const at of view.windowPath()) {
    const cause = mutedBy(at);
    if (cause) return `${cause} on ${nameOf(at)}`;
  }
  const group = view.mode === "merged" && view.path().find((at) => at.semantics);
  return group ? `the accessible view ${nameOf(group)}, which is read as one element` : skippedBy(view);
}

/** The elements that the app has, but that the screen reader doesn't reach. */
export function hiddenNodes(top: View): HiddenNode[] {
  const found: HiddenNode[] = [];
  top.walk((view) => {
    if (found.length >= LIMIT) return false;
    if (view.semantics || view.kind === "span") return true;
    const meant = view.props.accessibilityLabel ?? declaredRole(view);
    const cause = causeOf(view) ?? (meant && !android ? "the lack of `accessible`, which VoiceOver needs" : undefined);
    if (!cause) return true;
    const element = !!meant || view.kind !== "view" || view.props.accessible === true;
    const semantics = describe(view, element);
    // Text isn't reported as hidden when the accessible view around it has exactly that text as its label.
    const repeats = view.mode === "merged" && view.kind === "text" && cause.includes(JSON.stringify(contentOf(view)));
    if (semantics && !repeats) found.push({ ...semantics, hiddenBy: cause });
    return true;
  });
  return found;
}
