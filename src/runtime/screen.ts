import type { TreeNode } from "../protocol/node.ts";
import type { Mirror } from "./mirror.ts";

/** What tells one screen from another. */
export interface Screen {
  readonly document: string;
  readonly route: string;
  readonly heading: string;
  /** The names of the modal dialogs that are open, lowest first. */
  readonly dialogs: readonly string[];
  readonly title: string;
}

const isDialog = (node: TreeNode): boolean => node.role === "dialog" || node.role === "alertdialog";

function mainHeading(mirror: Mirror): string {
  const ids = mirror.lookUp("level", (node) => (node.role === "heading" ? node.level : undefined), 1);
  const headings = mirror
    .inReadingOrder(mirror.resolve(ids))
    .filter((node) => !mirror.ancestorsOf(node).some(isDialog));
  const inMain = headings.find((node) => mirror.ancestorsOf(node).some(({ role }) => role === "main"));
  return (inMain ?? headings[0])?.label ?? "";
}

export function screenOf(mirror: Mirror): Screen {
  const { document, route, title } = mirror.place;
  const heading = mainHeading(mirror);
  const dialogs = mirror
    .resolve(mirror.overlay?.layers ?? [])
    .filter(isDialog)
    .map((node) => node.label ?? "");
  return { document, route, heading, dialogs, title: dialogs.at(-1) || heading || title };
}

/** A main heading that only disappears doesn't make a new screen, since the app may be about to draw it again. */
export function isNewScreen(from: Screen, to: Screen): boolean {
  return (
    from.document !== to.document ||
    from.route !== to.route ||
    (to.heading !== "" && from.heading !== to.heading) ||
    from.dialogs.length !== to.dialogs.length ||
    from.dialogs.some((name, index) => name !== to.dialogs[index])
  );
}
