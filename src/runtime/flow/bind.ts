import { bindCommand, bindPredicate, bindTarget, bindText } from "../../plan/bind.ts";
import { argumentsOf, parametersOf } from "../../plan/definitions.ts";
import type { Argument, Bindings, Expectation, Payloads, Plan, Step } from "../../plan/model.ts";

function bindArgument(argument: Argument, bindings: Bindings): Argument {
  if ("value_ref" in argument) return { type: "string", value: bindText({ ref: argument.value_ref }, bindings) };
  return "target" in argument ? { ...argument, target: bindTarget(argument.target, bindings) } : argument;
}

function bindExpectation<Payload extends { readonly expectation?: Expectation }>(
  payload: Payload,
  bindings: Bindings,
): Payload {
  const { expectation } = payload;
  return expectation
    ? { ...payload, expectation: { ...expectation, predicate: bindPredicate(expectation.predicate, bindings) } }
    : payload;
}

/** Fills in the refs of a step's own fields, and leaves its bodies as they are. */
export function bindStep(step: Step, bindings: Bindings): Step {
  switch (step.type) {
    case "action":
      return {
        ...step,
        action: { ...bindExpectation(step.action, bindings), command: bindCommand(step.action.command, bindings) },
      };
    case "wait":
      return { ...step, wait: { ...step.wait, predicate: bindPredicate(step.wait.predicate, bindings) } };
    case "conditional": {
      const cases = step.conditional.cases.map((item) => ({
        ...item,
        predicate: bindPredicate(item.predicate, bindings),
      }));
      return { ...step, conditional: { ...step.conditional, cases } };
    }
    case "for_each_element":
      return {
        ...step,
        for_each_element: { ...step.for_each_element, matching: bindTarget(step.for_each_element.matching, bindings) },
      };
    case "for_each_string": {
      const values = step.for_each_string.values.map((value) => bindText(value, bindings));
      return { ...step, for_each_string: { ...step.for_each_string, values } };
    }
    case "repeat_until": {
      const predicate = bindPredicate(step.repeat_until.predicate, bindings);
      return { ...step, repeat_until: { ...bindExpectation(step.repeat_until, bindings), predicate } };
    }
    case "invoke": {
      const { argument, arguments: several } = step.invoke;
      const bound = several
        ? { arguments: several.map((item) => bindArgument(item, bindings)) }
        : { argument: argument && bindArgument(argument, bindings) };
      return { ...step, invoke: { ...bindExpectation(step.invoke, bindings), ...bound } };
    }
    default:
      return step;
  }
}

/** What a definition sees: its own parameters, from a call whose refs are filled in. */
export function callBindings(definition: Plan, invoke: Payloads["invoke"]): Bindings {
  const given = argumentsOf(invoke);
  const pairs = parametersOf(definition).map(({ name }, index) => [name, given[index]] as const);
  return {
    texts: Object.fromEntries(pairs.flatMap(([name, item]) => (item && "value" in item ? [[name, item.value]] : []))),
    targets: Object.fromEntries(
      pairs.flatMap(([name, item]) => (item && "target" in item ? [[name, item.target]] : [])),
    ),
  };
}
