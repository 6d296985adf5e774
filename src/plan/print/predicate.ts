import { asAssertion, combine, propertyOf, sideChecks } from "../forms.ts";
import { toMilliseconds } from "../limits.ts";
import type { Assertion, Check, Predicate, Updated } from "../model.ts";
import { call, fields, printCheck, printMatch, printString, printTarget } from "./target.ts";

function printSide(checks: readonly Check[] | undefined): string | undefined {
  const printed = checks?.map(printCheck).join(", ");
  return checks && checks.length !== 1 ? `[${printed}]` : printed;
}

function printUpdate(update: Updated): string {
  const sides = { before: sideChecks(update, "before"), after: sideChecks(update, "after") };
  const property = propertyOf(sides) === update.property ? undefined : printString(update.property);
  const [before, after] = [printSide(sides.before), printSide(sides.after)];
  const change = property === undefined && before === undefined ? after : fields({ property, before, after });
  return call("updated", printTarget(update.target), change);
}

export function printAssertion(assertion: Assertion): string {
  return assertion.type === "updated" ? printUpdate(assertion) : `${assertion.type}(${printTarget(assertion.target)})`;
}

export function printPredicate(predicate: Predicate): string {
  switch (predicate.type) {
    case "exists":
    case "missing":
    case "focused":
      return `${predicate.type}(${printTarget(predicate.target)})`;
    case "count":
      return `count(${printTarget(predicate.target)}, ${predicate.count})`;
    case "notification": {
      const { text, priority, element } = predicate;
      const options = { priority: priority && printString(priority), element: element && printTarget(element) };
      return call("notification", text && printMatch(text), fields(options));
    }
    case "changed": {
      if (predicate.scope === "screen") return call("screenChanged", predicate.match && printMatch(predicate.match));
      const only = asAssertion(predicate);
      return only ? printAssertion(only) : call("elementsChanged", ...predicate.assertions.map(printAssertion));
    }
    case "all":
    case "inOrder":
      return call(predicate.type === "all" ? "allOf" : "inOrder", ...predicate.predicates.map(printPredicate));
    case "never": {
      const span = predicate.for === undefined ? undefined : toMilliseconds(predicate.for);
      return call("never", printPredicate(predicate.predicate), fields({ for: span }));
    }
  }
}

/** The arguments of the `.expect` that gives this predicate. */
export function printExpected(predicate: Predicate): string {
  if (predicate.type === "changed" && predicate.scope === "elements" && predicate.assertions.length > 1) {
    return predicate.assertions.map(printAssertion).join(", ");
  }
  if (predicate.type === "all" && predicate.predicates.length > 1 && combine(predicate.predicates).type === "all") {
    return predicate.predicates.map(printPredicate).join(", ");
  }
  return printPredicate(predicate);
}
