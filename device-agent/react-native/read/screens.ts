// react-native-screens, which is under React Navigation and Expo Router. Its native side decides
// which screen shows and draws the header, so React's views alone don't say what is on screen.
import type { View } from "./view.ts";

const isScreen = ({ type }: View): boolean => type === "RNSScreen" || type === "RNSModalScreen";

export const isHeader = ({ type }: View): boolean => type === "RNSScreenStackHeaderConfig";

export const isStack = ({ type }: View): boolean => type === "RNSScreenStack";

/** A screen that is shown as a modal or a sheet, over the screens before it in its stack. */
export const isPresented = (view: View): boolean =>
  isScreen(view) &&
  (view.props["stackPresentation"] ?? "push") !== "push" &&
  (view.parent?.views.indexOf(view) ?? 0) > 0;

/** Whether only modal screens are above this one. It is then obscured, and not gone. */
function isUnderModals(view: View): boolean {
  const screens = view.parent && isStack(view.parent) ? view.parent.views : [];
  const above = screens.slice(screens.indexOf(view) + 1);
  return above.length > 0 && above.every(isPresented);
}

/** A part of a navigator that is drawn where layout puts it, and not presented over the app. */
export function isFlatScreen({ type, props }: View): boolean {
  if (type === "RNSScreen") return (props["stackPresentation"] ?? "push") === "push";
  return /^RNSScreen(Stack|Container|NavigationContainer|ContentWrapper)$/.test(type);
}

/** A screen under the top of its stack, a tab that isn't chosen, or a header that is turned off. */
export function isOffStage(view: View): boolean {
  const { props } = view;
  if (isHeader(view)) return props["hidden"] === true;
  return isScreen(view) && (props["activityState"] === 0 || (props["aria-hidden"] === true && !isUnderModals(view)));
}

/** The title that a header draws, unless the app put views of its own there. */
export function headerTitle(view: View): string | undefined {
  if (!isHeader(view) || view.heading || view.views.some(({ props }) => props["type"] === "center")) return undefined;
  return view.props["title"] as string | undefined;
}

/** Whether a stack has a screen to go back to from this one. */
export function canPop(view: View): boolean {
  return isScreen(view) && !!view.parent && isStack(view.parent) && view.parent.views.indexOf(view) > 0;
}
