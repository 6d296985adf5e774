// A server may leave out an element's value or state, or cut it short. In the tree that looks the
// same as an empty value or an absent trait, so a step whose verdict would rest on it is refused.
import type { Check, Command, Predicate, Target, Updated } from "../../plan/model.ts";
import type { Trait } from "../../protocol/traits.ts";
import { checksTest } from "../../runtime/checks.ts";
import { describe } from "../../runtime/explain/describe.ts";
import { predicatesIn } from "../../runtime/task/input.ts";
import type { Item } from "./capture.ts";
import { StepRefused } from "./errors.ts";

/** A property of an element, named by its kind of check, or one trait. */
export type Fact = Check["kind"] | Trait;

/** The facts that a server doesn't report reliably for an element. */
export type UnknownFacts<Source> = (item: Item<Source>) => readonly Fact[];

/** In these predicates, an element that seems not to match helps the step to pass. */
const absenceTypes = new Set<unknown>(["missing", "disappeared", "never", "count", "listed"]);

function factsOf(check: Check): readonly Fact[] {
  if (check.kind === "exclude") return factsOf(check.check);
  if (check.kind === "semantic") return factsOf(check.semantic);
  return check.kind === "traits" ? check.values : [check.kind];
}

function factsUpdated(update: Updated): readonly Fact[] {
  if (update.property === "checks") return [...(update.before ?? []), ...(update.after ?? [])].flatMap(factsOf);
  if (update.property !== "traits") return [update.property];
  return [update.before, update.after].flatMap((side) => [...(side?.include ?? []), ...(side?.exclude ?? [])]);
}

/** What an action itself reads of its element, as a predicate: `setChecked` reads whether it is checked. */
export function provedBy(command: Command | undefined): Predicate | undefined {
  if (command?.type !== "setChecked") return undefined;
  const { target } = command.payload;
  const update = { type: "updated", target, property: "traits", after: { include: ["checked"], exclude: [] } } as const;
  return { type: "changed", scope: "elements", assertions: [update] };
}

/** Throws for a step that proves only `missing`, and looks for it behind a modal that the server can't see past. */
export function requireNoAbsenceBehindModal(predicate: Predicate | undefined): void {
  const parts = predicatesIn(predicate).filter((part) => predicatesIn(part).length === 1);
  const absences = parts.flatMap((part) => (part.type === "missing" ? [part.target] : []));
  if (absences.length < parts.length || absences.every((target) => "target" in target)) return;
  throw new StepRefused(
    "This device can't see behind the open modal, so an absence there can't be proved. Use within(role(\"dialog\"), ...), or obscured.",
  );
}

function unknownFactError(item: Item, fact: Fact): StepRefused {
  const { role, label, identifier } = item.semantics;
  const element = describe({ role, label, identifier });
  return new StepRefused(
    `This device leaves out or cuts short \`${fact}\` of ${element}, so the step can't be judged.`,
  );
}

/** Throws if a target in `part` could be judged wrongly, for lack of a fact about one of `items`. */
export function requireKnown<Source>(
  part: Predicate | Target | undefined,
  items: readonly Item<Source>[],
  unknownOf: UnknownFacts<Source>,
): void {
  const examine = (checks: readonly Check[], absence: boolean, updated: readonly Fact[]): void => {
    const used = [...checks.flatMap(factsOf), ...updated];
    for (const item of items) {
      const unknown = unknownOf(item);
      const fact = used.find((each) => unknown.includes(each));
      if (!fact) continue;
      // Where an absence is to be proved, an element counts if it could match. Elsewhere, only if it seems to.
      const certain = absence
        ? checks.filter((check) => !factsOf(check).some((each) => unknown.includes(each)))
        : checks;
      if (checksTest(certain)(item.semantics)) throw unknownFactError(item, fact);
    }
  };
  // Targets nest in predicates, in scopes and in `having`, and every one of them has `checks`.
  const walk = (value: unknown, absence: boolean, updated: readonly Fact[]): void => {
    if (typeof value !== "object" || value === null) return;
    const { type, checks } = value as { type?: unknown; checks?: readonly Check[] };
    if (checks) examine(checks, absence, updated);
    const facts = type === "updated" ? factsUpdated(value as Updated) : updated;
    for (const [key, inner] of Object.entries(value)) {
      walk(inner, absence || absenceTypes.has(type), key === "target" ? facts : []);
    }
  };
  walk(part, false, []);
}
