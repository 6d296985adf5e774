// Admission: the validation that every plan passes before it is run, printed or written.
import { attachmentOf, withAttachment } from "./attachments.ts";
import { isRef, isSecret } from "./bind.ts";
import { parametersOf } from "./definitions.ts";
import { refuse } from "./error.ts";
import { refuseOtherTimeoutLimit } from "./limits.ts";
import { didYouMean } from "./spelling.ts";
import { parseShape } from "./admit/shape.ts";
import type { Bindings, Plan, Secret, Target } from "./model.ts";
import { printString } from "./print/syntax.ts";
import { checkRules, kindNames, withRef } from "./admit/step-rules.ts";
import { planSchema } from "./schema.ts";
import { rawSiteOf, withSite } from "./sites.ts";
import { Admission, noRefs } from "./admit/admission.ts";
import { admitTarget, targetSchema } from "./vocabulary/targets.ts";
import { admitText } from "./vocabulary/text.ts";

export { PlanError, refusalCodes, type RefusalCode } from "./error.ts";

/** The plans that have been admitted. They are frozen, so they need no second admission. */
const admitted = new WeakSet<object>();

/** Freezes a parsed copy, without its undefined values and `extensions` marks. Each step gets the call site of its original. */
function freezeParsed<Node>(node: Node, original: unknown): Node {
  if (typeof node !== "object" || node === null) return node;
  if (Array.isArray(node)) {
    const originals = original as readonly object[] | undefined;
    node.forEach((item: object, index) => {
      const first = originals?.[index];
      freezeParsed(
        typeof first === "object" && typeof item === "object" ? withSite(item, rawSiteOf(first)) : item,
        first,
      );
    });
    return Object.freeze(node);
  }
  if (typeof original === "object" && original !== null) withAttachment(node, attachmentOf(original));
  const parts = node as Record<string, unknown>;
  for (const key in parts) {
    if (parts[key] === undefined || key === "extensions") delete parts[key];
    else freezeParsed(parts[key], (original as typeof parts | undefined)?.[key]);
  }
  return Object.freeze(node);
}

/** `allowed` is the highest level of extensions that the plan may use. */
function admitUpTo(input: unknown, allowed: number): Plan {
  refuseOtherTimeoutLimit();
  const plan = freezeParsed(parseShape(planSchema, input), input);
  const admission = new Admission();
  checkRules(plan, admission);
  const { extension } = admission;
  if (extension && extension.level > allowed) {
    const hint = `Add "extensions": ${extension.level} at the root of the plan.`;
    refuse("extension_required", `${extension.what} is not part of version 3.`, hint, extension.path);
  }
  const { version, ...rest } = plan;
  const result = extension ? Object.freeze({ version, extensions: extension.level, ...rest }) : plan;
  admitted.add(result);
  return result;
}

/** Takes JSON from anywhere, and gives the frozen, canonical plan or throws a `PlanError`. */
export function admit(input: unknown): Plan {
  if (typeof input !== "object" || input === null) return admitUpTo(input, 0);
  return admitted.has(input)
    ? (input as Plan)
    : admitUpTo(input, "extensions" in input && typeof input.extensions === "number" ? input.extensions : 0);
}

/** Admits what the builders made, and marks it with `extensions` if it needs them. */
export function admitBuilt(plan: Plan): Plan {
  return admitUpTo(plan, Infinity);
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
  const admission = new Admission();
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
      refs = withRef(refs, name, admitText(text, admission));
    } else {
      const target = freezeParsed(parseShape(targetSchema, given, name), undefined);
      targets.push([name, target]);
      refs = withRef(refs, name, admitTarget(target, admission));
    }
  }
  if (parameters.length > 0) checkRules(plan, new Admission(), refs);
  return { texts: Object.fromEntries(texts), targets: Object.fromEntries(targets) };
}
