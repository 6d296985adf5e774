import type { View } from "./view.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** React Native's names that differ from ARIA's. An empty one stands for no role. */
const ariaNames: Readonly<Record<string, string>> = {
  adjustable: "slider",
  drawerlayout: "",
  dropdownlist: "combobox",
  header: "heading",
  horizontalscrollview: "",
  iconmenu: "menu",
  imagebutton: "button",
  img: "image",
  keyboardkey: "button",
  none: "",
  pager: "",
  presentation: "",
  scrollview: "",
  search: "searchbox",
  slidingdrawer: "",
  summary: "",
  tabbar: "tablist",
  togglebutton: "button",
  viewgroup: "",
  webview: "",
};

/** The role as the app wrote it. `role` beats `accessibilityRole`. */
export function writtenRole({ props }: View): string | undefined {
  const role = props.role ?? props.accessibilityRole;
  return typeof role === "string" ? role : undefined;
}

export function declaredRole(view: View): string | undefined {
  const written = writtenRole(view);
  return (written && (ariaNames[written] ?? written)) || undefined;
}

/** The native side has no heading levels, but apps that also run on the web state them. */
export function declaredLevel({ props }: View): number | undefined {
  const level = Number(props["aria-level"]);
  return Number.isInteger(level) && level > 0 ? level : undefined;
}

export const activated = words("button checkbox combobox link menuitem option radio switch tab treeitem");
const adjusted = words("slider spinbutton");
export const dialogs = words("dialog alertdialog");
/** Roles that also give their text as their value, as on the web. */
export const messages = words("alert log status timer");
export const namedFromContent = new Set([...activated, ...adjusted, "heading"]);
/** Roles that mean nothing on a view that the screen reader doesn't stop on. */
export const leafRoles = new Set([...namedFromContent, "image", "meter", "progressbar", "searchbox", "text"]);
