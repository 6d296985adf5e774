// The compact form of steps, which coding agents read. It aims at the fewest calls and characters for a whole task:
// no change is left out to save a line, and a new screen comes as a tree with its targets.
import { inert } from "../../reporters/inert.ts";
import { describeStep, innerSteps } from "../../reporters/lines.ts";
import type { Line } from "../../reporters/model.ts";
import type { StepReceipt } from "../../runtime/receipt.ts";
import type { Context, Model } from "../descriptor.ts";

/** Changes of more characters than this give way to the tree, if that is shorter. */
const LONG_CHANGES = 1000;

/** The kinds of line that the tree makes needless. */
const CHANGE_TONES = new Set<string>(["added", "removed", "updated", "moved", "focus"]);

const lineText = ({ lead, text }: Line): string => `${lead} ${text}`;
const isChange = ({ tone }: Line): boolean => CHANGE_TONES.has(tone);

/** Each step after the steps inside it, which is the order in which they ended. */
export const flatten = (steps: readonly StepReceipt[]): StepReceipt[] =>
  steps.flatMap((step) => [...flatten(innerSteps(step)), step]);

/** The steps whose changes a tree stands for: the last one that changed the screen and all after it, or else the last. */
function supersededSteps(steps: readonly StepReceipt[]): StepReceipt[] {
  const all = flatten(steps);
  const last = all.findLastIndex(({ screen }) => screen);
  return all.slice(last === -1 ? all.findLastIndex(({ changes }) => changes?.length) : last);
}

/** The tree that a compact reply ends with, if it serves better than the changes of the last steps. */
export function treeAfter(steps: readonly StepReceipt[], { connection, compact }: Context): Pick<Model, "tree"> {
  const { live } = connection;
  if (!compact || !live) return {};
  const superseded = supersededSteps(steps);
  const isNewScreen = superseded.some(({ screen }) => screen);
  const changes = superseded.flatMap((step) => describeStep(step).lines.filter(isChange));
  const length = changes.map(lineText).join("\n").length;
  if (!isNewScreen && length <= LONG_CHANGES) return {};
  const { text, whole } = live.trees.describe(live.device);
  if (!isNewScreen && text.length >= length) return {};
  live.trees.remember(whole);
  return { tree: text };
}

/** Gives a function for the lines under each step: its failure, warnings and announcements, and then its changes. */
export function compactDetails(steps: readonly StepReceipt[], { tree }: Model): (step: StepReceipt) => string[] {
  const superseded = new Set(tree === undefined ? [] : supersededSteps(steps));
  return (step) => {
    const { lines } = describeStep(step);
    const changes = superseded.has(step) ? [] : lines.filter(isChange);
    // Focus follows every click and every key, so it is news only when nothing else happened.
    const news = changes.filter(({ tone }) => tone !== "focus");
    const result = step.command?.type === "rotor" && step.result ? [inert(step.result)] : [];
    return [
      ...result,
      ...[...lines.filter((line) => !isChange(line)), ...(news.length > 0 ? news : changes)].map(lineText),
    ];
  };
}
