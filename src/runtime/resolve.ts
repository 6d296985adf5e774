import type { Check, Target } from "../plan/model.ts";
import { scoped } from "../plan/vocabulary/targets.ts";
import { textOf } from "../plan/vocabulary/text.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import { checksTest, isRelation, type Test } from "./checks.ts";
import type { Mirror } from "./mirror.ts";
import { fold, withoutStar } from "./text.ts";
import { enclosing } from "./tracked.ts";

/** `exposed` is the interface. `known` adds what an overlay obscures, as it was last seen. */
export type Reach = "exposed" | "known";

/** A target taken apart: what the element must be, and the scopes around it, outermost first. */
export interface Shape {
  readonly scopes: readonly Target[];
  readonly checks: readonly Check[];
  readonly container: boolean;
  readonly ordinal?: number;
  /** A match that holds another is left out. */
  readonly innermost?: boolean;
}

export function shapeOf(target: Target): Shape {
  if ("ref" in target) throw new Error(`The parameter "${target.ref}" has no value.`);
  if ("target" in target) {
    const inner = shapeOf(target.target);
    return {
      ...inner,
      scopes: ["within" in target ? target.within : { container: target.container }, ...inner.scopes],
    };
  }
  const container = "container" in target;
  return {
    scopes: [],
    checks: container ? target.container.checks : target.checks,
    container,
    ordinal: target.ordinal,
  };
}

export function targetOf({ scopes, checks, container, ordinal }: Shape): Target {
  const leaf: Target = {
    ...(container ? { container: { checks } } : { checks }),
    ...(ordinal !== undefined && { ordinal }),
  };
  return scopes.reduceRight((target, scope) => scoped(scope, target), leaf);
}

/** A key has only the start of a text, so that a long one costs no more each time that it grows. */
const KEY_LENGTH = 200;

/** Texts that a check could take for equal have the same key in an index. */
function keyOf(text: string | undefined): string | undefined {
  if (!text) return text;
  const start = fold(text.slice(0, 4 * KEY_LENGTH));
  // Folding drops white space, so the start of a long text may come out too short.
  const isEnough = text.length <= 4 * KEY_LENGTH || start.length >= 2 * KEY_LENGTH;
  return withoutStar(isEnough ? start : fold(text)).slice(0, KEY_LENGTH);
}

const keys = {
  label: (node: TreeNode) => keyOf(node.label),
  identifier: (node: TreeNode) => keyOf(node.identifier),
  role: (node: TreeNode) => node.role,
  css: (node: TreeNode) => (node.selectors ? 1 : undefined),
};

export function withRole(mirror: Mirror, role: string): TreeNode[] {
  return mirror.resolve(mirror.lookUp("role", keys.role, role));
}

function indexed(mirror: Mirror, check: Check): ReadonlySet<NodeId> | undefined {
  if (check.kind === "role") return mirror.lookUp("role", keys.role, check.value);
  if (check.kind === "css") return mirror.lookUp("css", keys.css, 1);
  if (check.kind === "semantic") return indexed(mirror, check.semantic);
  if (check.kind !== "label" && check.kind !== "identifier") return undefined;
  if (check.match.mode !== "exact" && check.match.mode !== "exactly") return undefined;
  const text = textOf(check.match.value);
  return text === "" ? undefined : mirror.lookUp(check.kind, keys[check.kind], keyOf(text));
}

const isText = (node: TreeNode): boolean => node.role === "text" || node.role === "paragraph";

export function usesCss(checks: readonly Check[]): boolean {
  return checks.some(({ kind }) => kind === "css");
}

/** An element whose text is its own label has no node inside it. As a `css` scope, it is taken to hold that text. */
function isLeaf(mirror: Mirror, node: TreeNode): boolean {
  return !node.holds && !mirror.hasChildren(node.id);
}

/** The elements that have a match of `target` inside. `withCss` says that they are sought by `css`. */
function holdersOf(mirror: Mirror, target: Target, reach: Reach, withCss: boolean): Set<NodeId> {
  const holders = new Set<NodeId>();
  const around = enclosing(mirror);
  for (const node of findAll(mirror, target, reach)) {
    // A cell or heading has its text as its name, not as a child.
    if (!isText(node) && !node.actions && !node.cssOnly && !mirror.hasChildren(node.id)) holders.add(node.id);
    for (const id of around(node)) holders.add(id);
  }
  const shape = shapeOf(target);
  if (withCss && shape.scopes.length === 0 && !usesCss(shape.checks)) {
    const test = checksTest(shape.checks);
    const leaves = mirror.resolve(mirror.lookUp("css", keys.css, 1)).filter((node) => isLeaf(mirror, node));
    for (const leaf of leaves) if (test(leaf)) holders.add(leaf.id);
  }
  return holders;
}

/** A test of all the checks, and the sets that hold every node that can pass it. */
function compile(mirror: Mirror, checks: readonly Check[], reach: Reach): [Test<TreeNode>, ReadonlySet<NodeId>[]] {
  const pools = checks.map((check) => indexed(mirror, check)).filter((pool) => pool !== undefined);
  const test = checksTest<TreeNode>(checks, (check) => {
    if (check.kind !== "having") return (node) => (mirror.overlay?.layers.includes(node.id) ?? false) === check.value;
    const holders = holdersOf(mirror, check.target, reach, usesCss(checks));
    if (checks.includes(check)) pools.push(holders);
    return (node) => holders.has(node.id);
  });
  return [test, pools];
}

export function nodeTest(mirror: Mirror, checks: readonly Check[]): Test<TreeNode> {
  return compile(mirror, checks, "known")[0];
}

function poolOf(mirror: Mirror, checks: readonly Check[], pools: ReadonlySet<NodeId>[]): ReadonlySet<NodeId> {
  const [smallest] = pools.sort((a, b) => a.size - b.size);
  if (smallest && (smallest.size < 64 || checks.every((check) => isRelation(check) || indexed(mirror, check)))) {
    return smallest;
  }
  // For other checks the whole tree is scanned once, and the result is then kept up to date like an index.
  const own = checks.filter((check) => !isRelation(check));
  const test = checksTest(own);
  return mirror.lookUp(JSON.stringify(own), (node) => (test(node) ? 1 : undefined), 1);
}

function isContainer(mirror: Mirror, node: TreeNode): boolean {
  return (
    mirror.hasChildren(node.id) || !(isText(node) || node.actions || node.role === "heading" || node.role === "image")
  );
}

const wrapperRoles = new Set(["cell", "gridcell", "columnheader", "rowheader", "row", "heading"]);

/** A cell or heading that is named by the control inside it is not a second match. */
function withoutWrappers(mirror: Mirror, nodes: TreeNode[]): TreeNode[] {
  if (nodes.length < 2 || !nodes.some((node) => wrapperRoles.has(node.role))) return nodes;
  const wrappers = new Set<TreeNode>();
  for (const node of nodes) {
    for (const up of mirror.ancestorsOf(node))
      if (wrapperRoles.has(up.role) && up.label === node.label) wrappers.add(up);
  }
  return nodes.filter((node) => node.label === undefined || !wrappers.has(node));
}

/**
 * The nodes that hold none of the others. A cell, heading or paragraph with at most one child is only
 * the wrapper of what `having` names, so it gives way to the container around it.
 */
function innermostOf(mirror: Mirror, nodes: TreeNode[]): TreeNode[] {
  if (nodes.length < 2) return nodes;
  const around = enclosing(mirror);
  const ids = new Set(nodes.map(({ id }) => id));
  const isWrapper = (node: TreeNode): boolean =>
    (isText(node) || (wrapperRoles.has(node.role) && node.role !== "row")) && mirror.childrenOf(node.id).length < 2;
  const containers = nodes.filter((node) => !isWrapper(node) || !around(node).some((id) => ids.has(id)));
  const outer = new Set(containers.flatMap(around));
  return containers.filter(({ id }) => !outer.has(id));
}

/** The target that matches a shape's innermost scope, within the scopes around that. */
export function scopeOf({ scopes }: Shape): Target | undefined {
  const innermost = scopes.at(-1);
  return innermost && scopes.slice(0, -1).reduceRight((target, outer) => scoped(outer, target), innermost);
}

/** The scopes that hold only their own text. Of nested ones, the innermost stands for it. */
function textLeaves(mirror: Mirror, scopes: readonly TreeNode[]): Set<TreeNode> {
  const parents = new Set(scopes.map(({ parent }) => parent));
  return new Set(scopes.filter((node) => node.label && isLeaf(mirror, node) && !parents.has(node.id)));
}

/** The matches before any ordinal is applied, in no particular order. */
export function matchShape(mirror: Mirror, shape: Shape, reach: Reach): TreeNode[] {
  const [test, pools] = compile(mirror, shape.checks, reach);
  let pool = poolOf(mirror, shape.checks, pools);
  let inScope: Test<TreeNode> | undefined;
  const byCss = usesCss(shape.checks);
  /** The `css` scopes that stand for their own text. */
  let leaves: ReadonlySet<TreeNode> | undefined;
  const scope = scopeOf(shape);
  if (scope) {
    const cssScope = usesCss(shapeOf(scope).checks);
    // The wrapper of a modal is behind it, and yet holds all that is exposed.
    const found = findScopes(mirror, scope, cssScope ? "known" : reach);
    const roots = new Set(found.map((node) => node.id));
    if (cssScope && !byCss) leaves = textLeaves(mirror, found);
    // The nodes that only `css` finds are no node's children, so the way to them and through them is upward.
    const inside = byCss || cssScope ? undefined : mirror.descendantsOf(roots, pool.size);
    const around = inside ? undefined : enclosing(mirror);
    if (inside) pool = inside;
    else inScope = (node) => leaves?.has(node) || !!around?.(node).some((id) => roots.has(id));
  }
  const seesClosed = shape.checks.some((check) => check.kind === "role");
  const nodes = mirror
    .resolve(pool)
    .filter(
      (node) =>
        test(node) &&
        (!node.closed || seesClosed || byCss) &&
        (!node.cssOnly || byCss || leaves?.has(node)) &&
        (!shape.container || byCss || isContainer(mirror, node)) &&
        (inScope?.(node) ?? true) &&
        (reach === "known" || mirror.isExposed(node.id)),
    );
  if (shape.innermost) return innermostOf(mirror, nodes);
  return byCss ? nodes : withoutWrappers(mirror, nodes);
}

export function nth(mirror: Mirror, nodes: TreeNode[], ordinal: number | undefined): TreeNode[] {
  return ordinal === undefined ? nodes : mirror.inReadingOrder(nodes).slice(ordinal, ordinal + 1);
}

/** Every match, in no particular order. */
export function findAll(mirror: Mirror, target: Target, reach: Reach = "exposed"): TreeNode[] {
  return findShape(mirror, shapeOf(target), reach);
}

/** The matches of a target that is used as a scope. With `having`, those are only the innermost. */
export function findScopes(mirror: Mirror, scope: Target, reach: Reach = "exposed"): TreeNode[] {
  const shape = shapeOf(scope);
  return findShape(mirror, { ...shape, innermost: shape.checks.some(({ kind }) => kind === "having") }, reach);
}

function findShape(mirror: Mirror, shape: Shape, reach: Reach): TreeNode[] {
  if (shape.ordinal === undefined) return matchShape(mirror, shape, reach);
  // An ordinal counts the exposed matches. It counts those behind an overlay only when none is exposed.
  const exposed = matchShape(mirror, shape, "exposed");
  return nth(
    mirror,
    exposed.length > 0 || reach === "exposed" ? exposed : matchShape(mirror, shape, reach),
    shape.ordinal,
  );
}
