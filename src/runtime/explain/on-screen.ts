// What the interface shows, for a failure that has no near miss to point to.
import type { TreeNode } from "../../protocol/node.ts";
import type { Mirror } from "../mirror.ts";
import { describe, listOf } from "./describe.ts";

const MOST_CONTROLS = 8;
const MOST_TEXTS = 5;
/** Longer text is content, and says little about which screen this is. */
const LONGEST_TEXT = 120;

const isHeadline = ({ role }: TreeNode): boolean => role === "heading" || role.endsWith("dialog") || role === "alert";

/** A sentence or two. Headings and alerts go first, since they most often tell why the target isn't there. */
export function onScreen(mirror: Mirror): string {
  const shown = mirror.inReadingOrder([...mirror.all()].filter((node) => !node.closed && mirror.isExposed(node.id)));
  const controls = shown.filter((node) => node.actions);
  const texts = shown.filter(({ actions, label }) => !actions && label && label.length <= LONGEST_TEXT);
  const isUrgent = (node: TreeNode): boolean => isHeadline(node) || mirror.get(node.parent)?.role === "alert";
  const ordered = [...texts.filter(isUrgent), ...texts.filter((node) => !isUrgent(node))];
  const sentences = [
    ordered.length > 0 && `The screen shows ${listOf(ordered.map(describe), MOST_TEXTS)}.`,
    controls.length > 0 && `The controls here are ${listOf(controls.map(describe), MOST_CONTROLS)}.`,
  ].filter(Boolean);
  if (sentences.length > 0) return sentences.join(" ");
  return shown.some(({ label, value }) => label ?? value) ? "The screen has no controls." : "The screen is blank.";
}
