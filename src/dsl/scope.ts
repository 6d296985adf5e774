// What is open while builders run. Bodies are built at once and in order, so a stack is enough.
import { PlanError, refuse } from "../plan/error.ts";
import type { Ref } from "../plan/model.ts";
import { captureSite, type Site } from "../plan/sites.ts";

export interface Variable {
  readonly kind: string;
  readonly node: Ref;
}

const frames: (readonly Variable[])[] = [];
let sourceSite: Site | undefined;

export function withVariables<Result>(variables: readonly Variable[], build: () => Result): Result {
  frames.push(variables);
  try {
    return build();
  } finally {
    frames.pop();
  }
}

/** Inside a body or a source text, a heist may use outer refs, and is admitted with the whole. */
export const isNested = (): boolean => frames.length > 0;

export const nestedPlans = new WeakSet<object>();

export function isNameInUse(name: string): boolean {
  return frames.some((frame) => frame.some(({ node }) => node.ref === name));
}

/** A ref is only a name in the plan, so it must mean the same where it is used as where it was made. */
export function refOf(variable: Variable): Ref {
  const { kind, node } = variable;
  const nearest = frames.flat().findLast((each) => each.kind === kind && each.node.ref === node.ref);
  if (!nearest || nearest === variable) return node;
  const hint = "Use the argument that the body was given, or give one of the two another name.";
  refuse("unresolved_ref", `"${node.ref}" is hidden here by another parameter of that name.`, hint);
}

/** Steps that `build` makes, and its refusals, are placed in source text and not on the stack. */
export function atSourceSite<Result>(site: Exclude<Site, Error>, build: () => Result): Result {
  const outer = sourceSite;
  sourceSite = site;
  try {
    return build();
  } catch (error) {
    throw error instanceof PlanError && error.line === undefined ? error.at(site()) : error;
  } finally {
    sourceSite = outer;
  }
}

export function currentSite(builder: (...args: never[]) => unknown): Site {
  return sourceSite ?? captureSite(builder);
}
