// Offers `css` for a name that the interface lacks, but that a class or an attribute carries.
import type { Target } from "../../plan/model.ts";
import { printTarget } from "../../plan/print.ts";
import type { HiddenNode } from "../../protocol/node.ts";
import { shapeOf, targetOf } from "../resolve.ts";

/** Words that class names and ids add around the name of what an element does. */
const FILLER = /^(action|bi|btn|button|fa|fas|glyphicon|icon|js|lucide|mdi|octicon|svg|ui)$/;

function wordsOf(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return (spaced.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLER.test(word));
}

export interface MarkupMatch {
  readonly reason: string;
  /** The target with `css` in place of its label. It is set only if that finds one element, and by the very name. */
  readonly instead?: Target;
}

/** `hidden` holds the agent's list of wordless elements, which are those with `cssOnly`. */
export function inMarkup(target: Target, hidden: readonly HiddenNode[]): MarkupMatch | undefined {
  const shape = shapeOf(target);
  const check = shape.checks.find((each) => each.kind === "label");
  const name = check && "value" in check.match && typeof check.match.value === "string" ? check.match.value : "";
  const wanted = wordsOf(name).join(" ");
  if (!wanted) return undefined;
  const elements = hidden.filter(({ cssOnly }) => cssOnly);
  const [best] = elements
    .flatMap(({ selectors = [], hiddenBy }) =>
      selectors.map((selector) => ({
        selector,
        tag: hiddenBy,
        says: wordsOf(selector.replace(/^\[.*?=/, "")).join(" "),
      })),
    )
    .filter(({ says }) => ` ${says} `.includes(` ${wanted} `))
    .sort((a, b) => a.says.length - b.says.length);
  if (!best) return undefined;
  const { selector, tag, says } = best;
  const count = elements.filter(({ selectors }) => selectors?.includes(selector)).length;
  const checks = [{ kind: "css", selector }] as const;
  const reached = count === 1 ? "it" : `${count} such elements`;
  const isSure =
    count === 1 && says === wanted && shape.checks.length === 1 && shape.scopes.length === 0 && !shape.ordinal;
  return {
    reason: `Only the markup has that name, in ${tag}. Give the element an accessible name; until then, ${printTarget({ checks })} reaches ${reached}.`,
    ...(isSure && { instead: targetOf({ ...shape, checks }) }),
  };
}
