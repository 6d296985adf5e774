// The one gate that every plan passes before it is run, printed or written.
import { isRef, isSecret } from "./bind.ts";
import { parametersOf } from "./definitions.ts";
import { didYouMean, refuse } from "./error.ts";
import { parseShape } from "./admit/shape.ts";
import type { Bindings, Plan, Secret, Target } from "./model.ts";
import { printString } from "./print/target.ts";
import { NodeRules } from "./admit/node-rules.ts";
import { checkRules, kindNames, withRef } from "./admit/step-rules.ts";
import { planSchema, targetSchema } from "./schema.ts";
import { rawSiteOf, withSite } from "./sites.ts";
import { noRefs, Survey } from "./admit/survey.ts";

export { PlanError, refusalCodes, type RefusalCode } from "./error.ts";

/** Admitted plans are frozen, so the verdict stays true. */
const admitted = new WeakSet<object>();

/** Drops absent values and inner `extensions`, gives steps the sites of their originals, and freezes. */
function seal<Node>(node: Node, original: unknown): Node {
  if (typeof node !== "object" || node === null) return node;
  if (Array.isArray(node)) {
    const originals = original as readonly object[] | undefined;
    node.forEach((item: object, index) => {
      const first = originals?.[index];
      seal(typeof first === "object" && typeof item === "object" ? withSite(item, rawSiteOf(first)) : item, first);
    });
    return Object.freeze(node);
  }
  const parts = node as Record<string, unknown>;
  for (const key in parts) {
    if (parts[key] === undefined || key === "extensions") delete parts[key];
    else seal(parts[key], (original as typeof parts | undefined)?.[key]);
  }
  return Object.freeze(node);
}

function pass(input: unknown, mayExtend: boolean): Plan {
  const plan = seal(parseShape(planSchema, input), input);
  const survey = new Survey();
  checkRules(plan, survey);
  const { extension } = survey;
  if (extension && !mayExtend) {
    const hint = 'Add "extensions": 1 at the root of the plan.';
    refuse("extension_required", `${extension.what} is not part of version 3.`, hint, extension.path);
  }
  const { version, ...rest } = plan;
  const result = extension ? Object.freeze({ version, extensions: 1, ...rest } as const) : plan;
  admitted.add(result);
  return result;
}

/** Takes JSON from anywhere, and gives the frozen, canonical plan or throws a `PlanError`. */
export function admit(input: unknown): Plan {
  if (typeof input !== "object" || input === null) return pass(input, false);
  return admitted.has(input) ? (input as Plan) : pass(input, "extensions" in input && input.extensions === 1);
}

/** Admits what the builders made, and marks it with `extensions` if it needs them. */
export function admitBuilt(plan: Plan): Plan {
  return pass(plan, true);
}

const isText = (given: unknown): given is string | Secret =>
  typeof given === "string" || (isSecret(given) && typeof given.secret === "string");

/** Checks arguments (strings, secrets and targets of the IR, by name) against an admitted plan. */
export function bindArguments(plan: Plan, args: Readonly<Record<string, unknown>> = {}): Bindings {
  const parameters = parametersOf(plan);
  const names = parameters.map(({ name }) => name);
  const extra = Object.keys(args).find((name) => !names.includes(name));
  if (extra !== undefined) {
    const hint = didYouMean(
      extra,
      names,
      names.length > 0 ? `It takes ${names.join(", ")}.` : "It takes no arguments.",
    );
    refuse("invalid_argument", `The heist has no parameter ${printString(extra)}.`, hint);
  }
  const texts: [string, string | Secret][] = [];
  const targets: [string, Target][] = [];
  const survey = new Survey();
  const rules = new NodeRules(survey, noRefs);
  let refs = noRefs;
  for (const { type, name } of parameters) {
    const given = Object.hasOwn(args, name) ? args[name] : undefined;
    const example = `Pass it as args: { ${name}: ${type === "string" ? '"..."' : 'label("...")'} }.`;
    if (given === undefined) refuse("invalid_argument", `The argument "${name}" is missing.`, example);
    if (type === "string" ? !isText(given) : typeof given !== "object" || isText(given) || isRef(given)) {
      refuse("invalid_argument", `The argument "${name}" must be ${kindNames[type]}.`, example);
    }
    if (isText(given)) {
      const text = typeof given === "string" ? given : { secret: given.secret };
      texts.push([name, text]);
      refs = withRef(refs, name, rules.text(text));
    } else {
      const target = seal(parseShape(targetSchema, given, name), undefined);
      targets.push([name, target]);
      refs = withRef(refs, name, rules.target(target));
    }
  }
  if (parameters.length > 0) checkRules(plan, new Survey(), refs);
  return { texts: Object.fromEntries(texts), targets: Object.fromEntries(targets) };
}
