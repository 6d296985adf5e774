import type { StatePredicate } from "../../plan/model.ts";
import { printMatch, printString } from "../../plan/print.ts";
import type { TreeNode } from "../../protocol/node.ts";
import { checksTest } from "../checks.ts";

type Listed = Extract<StatePredicate, { type: "listed" }>;

/** The first place at which the matches, in reading order, differ from the labels. */
export function firstMisfit({ labels }: Listed, matches: readonly TreeNode[]): number | undefined {
  const place = labels.findIndex((match, index) => {
    const node = matches[index];
    return !node || !checksTest([{ kind: "label", match }])(node);
  });
  return place >= 0 ? place : matches.length > labels.length ? labels.length : undefined;
}

/** How many labels a failure shows, starting a little before the first difference. */
const SHOWN = 8;

/** `unrendered` counts the matches in rows of a virtualised list that aren't rendered. */
export function explainListed(listed: Listed, matches: readonly TreeNode[], unrendered: number): string {
  const place = firstMisfit(listed, matches);
  if (unrendered > 0 && (place === undefined || place >= matches.length)) {
    return `${unrendered} more match in rows that aren't rendered, and listed reads only those that are.`;
  }
  if (place !== undefined && matches.length > 0 && matches.every(({ label }) => !label)) {
    return `The matches have no labels. To list the text inside them, as in list items, give within(target, role("text")).`;
  }
  const start = Math.max(0, (place ?? 0) - SHOWN / 2);
  const shown = matches.slice(start, start + SHOWN).map(({ label = "" }) => printString(label));
  const all = [...(start > 0 ? ["…"] : []), ...shown, ...(start + SHOWN < matches.length ? ["…"] : [])];
  const wanted = listed.labels[place ?? 0];
  const found = matches[place ?? 0];
  const fault =
    wanted && found
      ? `${printString(found.label ?? "")} stands where ${printMatch(wanted)} should`
      : `there are ${matches.length}, not ${listed.labels.length}`;
  return `The labels are [${all.join(", ")}]: ${fault}.`;
}
