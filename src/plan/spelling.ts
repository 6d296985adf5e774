// Suggestions for a name that isn't known.
import { distance } from "fastest-levenshtein";

/** Splits a list that is written with spaces between its items. */
export const words = (text: string): readonly string[] => text.trim().split(/\s+/);

/** Other common names for a role, trait, key or function, which are too different for edit distance to find. */
const synonyms: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    disabled: ["notEnabled"],
    heading: ["header"],
    header: ["heading"],
    footer: ["contentinfo"],
    text: ["staticText"],
    textbox: ["textEntry"],
    input: ["textbox", "textEntry"],
    textarea: ["textbox"],
    select: ["combobox"],
    nav: ["navigation"],
    modal: ["dialog"],
    switch: ["switchButton"],
    radio: ["radioButton"],
    tab: ["tabBarItem"],
    slider: ["adjustable"],
    ctrl: ["Control"],
    cmd: ["Meta"],
    command: ["Meta"],
    option: ["Alt"],
    esc: ["Escape"],
    return: ["Enter"],
    del: ["Delete"],
    up: ["ArrowUp"],
    down: ["ArrowDown"],
    left: ["ArrowLeft"],
    right: ["ArrowRight"],
    announcement: ["notification"],
    click: ["activate"],
    tap: ["activate"],
    fill: ["typeText"],
    type: ["typeText"],
    testid: ["identifier"],
    id: ["identifier"],
  }),
);

/** The known name that a misspelt one most likely meant. */
export function closestName(name: string, known: readonly string[]): string | undefined {
  const typed = name.slice(0, 64).toLowerCase();
  const usual = synonyms.get(typed)?.find((word) => known.includes(word));
  if (usual !== undefined) return usual;
  let best: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3) + 1) + (typed.length > 3 ? 0.5 : 0);
  for (const candidate of known) {
    const apart = distance(typed, candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}

/** A hint for an unknown name: the closest one, else the choices if they are few. */
export function didYouMean(
  name: string,
  known: readonly string[],
  otherwise = "See docs/reference/language.md.",
): string {
  const closest = closestName(name, known);
  if (closest !== undefined) return `Did you mean "${closest}"?`;
  return known.length > 0 && known.length <= 12 ? `Use one of: ${known.join(", ")}.` : otherwise;
}
