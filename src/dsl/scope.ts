// Tracks which parameters and loop variables are in scope while builders run. The bodies of
// heists and loops are built synchronously and in order, so a stack is enough.
import { PlanError, refuse } from "../plan/error.ts";
import type { Ref } from "../plan/model.ts";
import { captureSite, type Site } from "../plan/sites.ts";

export interface Variable {
  readonly kind: string;
  readonly node: Ref;
}

const frames: (readonly Variable[])[] = [];
let sourceSite: Site | undefined;

function refuseHidden({ node }: Variable): never {
  const hint = "Use the argument that the body was given, or give one of the two another name.";
  refuse("unresolved_ref", `"${node.ref}" is hidden here by another parameter of that name.`, hint);
}

const hides = (one: Variable, other: Variable): boolean =>
  one !== other && one.kind === other.kind && one.node.ref === other.node.ref;

function holds(node: unknown, ref: Ref): boolean {
  return (
    node === ref || (typeof node === "object" && node !== null && Object.values(node).some((part) => holds(part, ref)))
  );
}

export function withVariables<Result>(variables: readonly Variable[], build: () => Result): Result {
  const hidden = frames.flat().filter((outer) => variables.some((inner) => hides(inner, outer)));
  frames.push(variables);
  try {
    const built = build();
    // A target built before this body began may refer to a variable that the body shadows, which `refOf` never saw.
    for (const outer of hidden) if (holds(built, outer.node)) refuseHidden(outer);
    return built;
  } finally {
    frames.pop();
  }
}

/** Whether a heist is being built inside another. It may then use outer variables, so it is checked with the outer heist. */
export const isNested = (): boolean => frames.length > 0;

export const nestedPlans = new WeakSet<object>();

export function isNameInUse(name: string): boolean {
  return frames.some((frame) => frame.some(({ node }) => node.ref === name));
}

/** The plan refers to a variable only by its name, so this refuses a variable that an inner one of that name shadows. */
export function refOf(variable: Variable): Ref {
  const { kind, node } = variable;
  const nearest = frames.flat().findLast((each) => each.kind === kind && each.node.ref === node.ref);
  return !nearest || nearest === variable ? node : refuseHidden(variable);
}

/** Steps that `build` makes, and its refusals, are placed at `site` and not at the line that calls the builder. */
export function atSourceSite<Result>(site: Site, build: () => Result): Result {
  const outer = sourceSite;
  sourceSite = site;
  try {
    return build();
  } catch (error) {
    throw error instanceof PlanError && error.line === undefined && typeof site === "function"
      ? error.at(site())
      : error;
  } finally {
    sourceSite = outer;
  }
}

/**
 * How many stack frames are kept for a step's source line. Test runners pass each one through a source
 * map, which is slow. Two are needed for `targets.map(activate)`, where the first frame has no line.
 */
const SITE_FRAMES = 2;

export function currentSite(builder: (...args: never[]) => unknown): Site {
  return sourceSite ?? captureSite(builder, SITE_FRAMES);
}
