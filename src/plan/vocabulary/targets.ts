// Targets, and the two checks that nest. These types are recursive, so TypeScript can't infer them
// from their schemas: they are written out here, and the compiler checks each schema against them.
import * as z from "zod/mini";
import { literal, strictObject as object } from "zod/mini";
import type { Admission, TargetFacts } from "../admit/admission.ts";
import { call as printCall } from "../print/syntax.ts";
import { forms, type Schema, some, string, whole } from "../schema-parts.ts";
import { type CheckSubject, type CheckWord, defineCheck, propertyChecks } from "./checks.ts";
import type { Ref } from "./text.ts";
import { indexBy, type NodeOf, printWord, unionOf } from "./word.ts";

export interface ExcludeCheck {
  readonly kind: "exclude";
  readonly check: Check;
}

export interface HavingCheck {
  readonly kind: "having";
  readonly target: Target;
}

export type Check = NodeOf<typeof propertyChecks> | ExcludeCheck | HavingCheck;

export interface Checks {
  readonly checks: readonly Check[];
}

export type Target =
  | (Checks & { readonly ordinal?: number })
  | { readonly container: Checks; readonly ordinal?: number }
  | { readonly container: Checks; readonly target: Target }
  /** An extension: a scope that isn't a plain container. */
  | { readonly within: Target; readonly target: Target }
  | Ref;

export const checkSchema: Schema<Check> = z.lazy(() => unionOf<Check>("kind", checks));
export const checksSchema: Schema<Checks> = object({ checks: some(checkSchema) });

export const targetSchema: Schema<Target> = z.lazy(() =>
  forms(
    {
      checks: some(checkSchema),
      container: checksSchema,
      within: targetSchema,
      target: targetSchema,
      ordinal: whole,
      ref: string,
    },
    "checks ordinal?",
    "container ordinal?",
    "container target",
    "within target",
    "ref",
  ),
);

export const checks = [
  ...propertyChecks,
  defineCheck<HavingCheck, "having">({
    name: "having",
    schema: object({ kind: literal("having"), target: targetSchema }),
    extensions: 1,
    usage: "t",
    help: "Has a descendant that matches.",
    print: ({ target }, call) => call(printTarget(target)),
    admit: ({ target }, admission) => void admitTarget(target, admission),
  }),
  defineCheck<ExcludeCheck, "exclude">({
    name: "exclude",
    schema: object({ kind: literal("exclude"), check: checkSchema }),
    version3: ["element"],
    usage: "check",
    help: "Doesn't meet this check.",
    print: ({ check }, call) => call(printCheck(check)),
    admit({ check }, admission, mayBeEmpty) {
      admitSubject(check, "element", admission);
      admitCheck(check, admission, mayBeEmpty);
    },
  }),
] as const;

export const checkFor = indexBy<CheckWord<Check>>("kind", checks);

export function printCheck(check: Check): string {
  return printWord(checkFor(check.kind), check);
}

const printContainer = (container: Checks): string => printCall("container", ...container.checks.map(printCheck));

export function printTarget(target: Target): string {
  if ("ref" in target) return target.ref;
  if ("target" in target) {
    const scope = "within" in target ? printTarget(target.within) : printContainer(target.container);
    return `within(${scope}, ${printTarget(target.target)})`;
  }
  const ordinal = target.ordinal === undefined ? "" : `.ordinal(${target.ordinal})`;
  if ("container" in target) return printContainer(target.container) + ordinal;
  const printed = target.checks.map(printCheck).join(", ");
  return (target.checks.length === 1 ? printed : `element(${printed})`) + ordinal;
}

/** The target for the matches of `target` inside a match of `scope`, in the form that version 3 has if there is one. */
export function scoped(scope: Target, target: Target): Target {
  const isPlainContainer = "container" in scope && !("target" in scope) && scope.ordinal === undefined;
  return isPlainContainer ? { container: scope.container, target } : { within: scope, target };
}

/** Every check in a command, a predicate or a target, however deep it stands. */
export function checksIn(node: unknown): Check[] {
  if (typeof node !== "object" || node === null) return [];
  // In a plan, only checks have the key `kind`.
  const isCheck = (part: object): part is Check => "kind" in part;
  const inner = Object.values(node).flatMap(checksIn);
  return isCheck(node) ? [node, ...inner] : inner;
}

export function admitCheck(check: Check, admission: Admission, mayBeEmpty = false): void {
  admission.addParts("values" in check ? 1 + check.values.length : 1);
  checkFor(check.kind).admit?.(check, admission, mayBeEmpty);
}

/** Admits the use of a check on an element or on a container. */
function admitSubject({ kind }: Check, subject: CheckSubject, admission: Admission): void {
  if (subject === "container" ? kind === "label" || kind === "value" : kind === "semantic") {
    const hint = `A container's own label and value are "semantic" checks, and nothing else is.`;
    admission.refuse("invalid_shape", `A "${kind}" check can't stand here.`, hint);
  }
  const { version3, extensions } = checkFor(kind);
  if (!version3?.includes(subject)) admission.extend(`A "${kind}" check of this ${subject}`, extensions);
}

export function admitChecks(list: readonly Check[], subject: CheckSubject, admission: Admission): void {
  for (const check of list) {
    admitSubject(check, subject, admission);
    admitCheck(check, admission);
  }
}

export function admitTarget(target: Target, admission: Admission): TargetFacts {
  if ("ref" in target) {
    const facts = admission.resolve(target.ref, admission.refs.targets, "target");
    admission.addParts(facts.parts);
    return facts;
  }
  const before = admission.parts;
  if ("checks" in target) admitChecks(target.checks, "element", admission);
  else if ("container" in target) admitChecks(target.container.checks, "container", admission);
  else {
    if ("container" in scoped(target.within, target.target)) {
      admission.refuse("invalid_shape", `"within" holds a plain container.`, "Write it as { container, target }.");
    }
    admission.extend(`"within"`);
    admitTarget(target.within, admission);
  }
  const endsInContainer =
    "target" in target ? admitTarget(target.target, admission).endsInContainer : "container" in target;
  return { endsInContainer, parts: admission.parts - before };
}

/** Admits a target that must end in an element. `recipient` names what takes it, for the error. */
export function admitElement(target: Target | undefined, admission: Admission, recipient: string): void {
  if (!target || !admitTarget(target, admission).endsInContainer) return;
  const hint = "Use element(...) with the same checks, or name something inside it: within(container(...), target).";
  admission.refuse("container_target", `${recipient} needs an element, and this target ends in a container.`, hint);
}
