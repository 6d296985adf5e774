// Rewrites the agent's code for browsers, so that nothing that the app names can change what that code means:
//
//   new Map()           a `Map` that was looked up as the agent loaded
//   Array.from(list)    likewise, and `JSON.stringify` ignores a `toJSON` on arrays
//   form.matches("a")   toCall(form).matches("a"), which looks past a field named "matches"
//   list.reduce(add)    guard(list).reduce(add), which uses the browser's method if the app has replaced it
//   window.innerWidth   toRead(window).innerWidth, which uses the browser's getter
//
// The functions that it calls are in device-agent/dom/builtins.ts.
import { resolve } from "node:path";
import type { Rolldown } from "tsdown";
import { type DomNames, readDomNames } from "./dom-names.ts";

const BUILTINS = resolve("device-agent/dom/builtins.ts");
const AGENT_CODE = /[\\/](device-agent|src[\\/](protocol|clock))[\\/].*\.ts$/;

/** A page can't replace the first four. A test's fake clock replaces the others, and the agent must see that it has. */
const LIVE =
  /^(window|document|location|top|(set|clear)(Timeout|Interval)|(request|cancel)(AnimationFrame|IdleCallback)|queueMicrotask|performance|fetch|on[a-z]+)$/;
const WITH_STATICS = /^(Array|JSON|Object|Reflect)$/;
/** The methods of arrays and strings that came late enough for libraries to have given their names other meanings. */
const REDEFINED =
  `at concat entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach includes
  keys map reduce reverse some values endsWith matchAll padStart repeat replaceAll startsWith trim trimEnd trimStart`.split(
    /\s+/,
  );
/** These are added to builtins.ts, so that all modules share one guard for each method. */
const GUARDS = REDEFINED.map((name) => `export const __guard_${name} = /* @__PURE__ */ methodGuard("${name}");`);
const TYPE_KEYS = /^(typeAnnotation|typeArguments|typeParameters|returnType|superTypeArguments|implements)$/;
const TYPE_NODES =
  /^(TS\w+(Declaration|Signature)|TSDeclareFunction|ImportDeclaration|ExportAllDeclaration|ExportSpecifier)$/;
const TRANSPARENT = /^(ParenthesizedExpression|TS(As|Satisfies|NonNull)Expression)$/;

/** A node of the ESTree syntax tree, with the fields that are read here. */
interface Syntax {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly name: string;
  readonly computed?: boolean;
  readonly optional?: boolean;
  readonly operator?: string;
  readonly object: Syntax;
  readonly property: Syntax;
  readonly expression: Syntax;
  readonly callee: Syntax;
  readonly key: Syntax;
  readonly id: Syntax;
  readonly init?: Syntax;
  readonly left: Syntax;
  readonly body: Syntax;
  readonly params?: Syntax[];
  readonly properties: Syntax[];
  readonly declarations?: Syntax[];
}

/** The way down to a node: each ancestor with the key under which the next one is held, nearest last. */
type Path = readonly (readonly [parent: Syntax, key: string])[];

function walk(node: Syntax, path: Path, visit: (node: Syntax, path: Path) => void): void {
  if (TYPE_NODES.test(node.type)) return;
  visit(node, path);
  for (const [key, value] of Object.entries(node)) {
    if (TYPE_KEYS.test(key) || typeof value !== "object") continue;
    for (const child of [value].flat()) if (child?.type) walk(child, [...path, [node, key]], visit);
  }
}

/** The parent and key of a node, looking through parentheses and type assertions. */
function placeOf(path: Path): Path[number] {
  return path.findLast(([parent]) => !TRANSPARENT.test(parent.type)) as Path[number];
}

function isWritten(path: Path): boolean {
  const [parent, key] = placeOf(path);
  const inPattern = parent.type === "Property" && key === "value" && path.at(-2)?.[0].type === "ObjectPattern";
  const assigned = key === "left" && /^(Assignment|For)/.test(parent.type);
  return (
    inPattern ||
    assigned ||
    parent.operator === "delete" ||
    /^(UpdateExpression|ArrayPattern|RestElement)$/.test(parent.type)
  );
}

/** Whether an identifier is a variable, and not the name of a property or a label. */
function isVariable([parent, key]: Path[number]): boolean {
  return key === "key" || key === "property" ? !!parent.computed : key !== "label" && parent.type !== "MetaProperty";
}

function declares(path: Path): boolean {
  const [parent, key] = placeOf(path);
  return (
    key === "id" || key === "params" || key === "param" || parent.type === "TSParameterProperty" || isWritten(path)
  );
}

/** Whether a `?.` earlier in the chain can cut this expression short. */
function mayBeSkipped(node: Syntax): boolean {
  if (node.type === "TSNonNullExpression") return mayBeSkipped(node.expression);
  if (node.type === "MemberExpression") return !!node.optional || mayBeSkipped(node.object);
  return node.type === "CallExpression" && (!!node.optional || mayBeSkipped(node.callee));
}

function rewrite(code: string, program: Syntax, { members, values, getters }: DomNames): string {
  const edits: { at: number; to: number; text: string; order: number }[] = [];
  /** Of several wraps that meet at one place, the outer one opens first and closes last. Outer nodes are visited first. */
  const wrap = ({ start, end }: Syntax, before: string, after: string): void =>
    void edits.push(
      { at: start, to: start, text: before, order: edits.length + 1 },
      { at: end, to: end, text: after, order: -edits.length - 1 },
    );
  const replace = (at: number, to: number, text: string): void => void edits.push({ at, to, text, order: Infinity });

  const declared = new Set(code.match(/^import\b[^;]*;/gm)?.flatMap((line) => line.match(/\w+(?=,|\s*\})/g) ?? []));
  walk(program, [], (node, path) => {
    if (node.type === "Identifier" && isVariable(placeOf(path)) && declares(path)) declared.add(node.name);
  });
  const isGlobal = (name: string): boolean => (values.has(name) || getters.has(name)) && !LIVE.test(name);
  const pinned = new Set<string>();
  const guards = new Set<string>();
  const constants = new Map<string, string>();
  /** Whether a member of this name could be hidden or replaced. A form's `length` is of no use to us, and arrays' is everywhere. */
  const isAtRisk = (name: string): boolean => {
    if (isGlobal(name)) pinned.add(name);
    return name !== "length" && (members.has(name) || isGlobal(name));
  };
  const readsAtRisk = (pattern: Syntax): boolean =>
    pattern.type === "ObjectPattern" &&
    pattern.properties.every(({ type }) => type === "Property") &&
    pattern.properties.filter(({ key, computed }) => computed || isAtRisk(key.name)).length > 0;

  /** Moves patterns from the head of a function or a loop into its body, where they can read through `toRead`. */
  function destructureInside(patterns: Syntax[], body: Syntax): void {
    const lets = patterns.map((pattern) => {
      replace(pattern.start, pattern.end, `__${pattern.start}`);
      return `let ${code.slice(pattern.start, pattern.end)} = __toRead(__${pattern.start});`;
    });
    const returns = !body.type.endsWith("Statement");
    if (lets.length > 0) wrap(body, `{ ${lets.join(" ")} ${returns ? "return " : ""}`, "}");
    moved.push(...patterns);
  }
  const moved: Syntax[] = [];

  walk(program, [], (node, path) => {
    if (moved.some(({ start, end }) => node.start >= start && node.end <= end)) return;
    // A constructor may be looked up by a name that is held in a string.
    const quoted = node.type === "Literal" ? code.slice(node.start + 1, node.end - 1) : "";
    if (/^[A-Z]/.test(quoted) && isGlobal(quoted)) pinned.add(quoted);
    if (node.type === "MemberExpression") {
      const { object, property } = node;
      const [parent, key] = placeOf(path);
      const isStatic = object.type === "Identifier" && WITH_STATICS.test(object.name) && !node.computed;
      if (isStatic && key === "callee") {
        constants.set(`__${object.name}_${property.name}`, `__staticMethod("${object.name}", "${property.name}")`);
        pinned.add(object.name);
        moved.push(node);
        return replace(node.start, node.end, `__${object.name}_${property.name}`);
      }
      const isCall = key === "callee" && parent.type === "CallExpression";
      const isRedefined = isCall && !node.computed && REDEFINED.includes(property.name);
      const atRisk = node.computed
        ? property.type !== "Literal" || isAtRisk(code.slice(property.start + 1, property.end - 1))
        : isAtRisk(property.name);
      if (!(atRisk || isRedefined) || /^(ThisExpression|Super)$/.test(object.type) || isWritten(path)) return;
      const constructed = path.findLast(([above]) => above.type !== "MemberExpression")?.[0].type === "NewExpression";
      if (constructed) wrap(node, "(", ")");
      if (atRisk) wrap(object, isCall ? "__toCall(" : "__toRead(", ")");
      if (isRedefined) {
        guards.add(`__guard_${property.name}, `);
        wrap(object, `__guard_${property.name}(`, ")");
      }
      if (!node.optional && mayBeSkipped(object))
        replace(object.end, code.indexOf(node.computed ? "[" : ".", object.end) + 1, node.computed ? "?.[" : "?.");
    } else if (node.type === "Identifier" && node.name === "globalThis" && isVariable(placeOf(path))) {
      replace(node.start, node.end, "__top");
    } else if (
      node.type === "Identifier" &&
      isVariable(placeOf(path)) &&
      !declared.has(node.name) &&
      isGlobal(node.name)
    ) {
      pinned.add(node.name);
      if (!getters.has(node.name)) constants.set(node.name, `__builtin("${node.name}")`);
      else if (placeOf(path)[0].type !== "Property" || placeOf(path)[0].key.start !== node.start)
        replace(node.start, node.end, `__builtin("${node.name}")`);
    } else if (node.type === "VariableDeclarator" && node.init && readsAtRisk(node.id)) {
      wrap(node.init, "__toRead(", ")");
    } else if (node.type === "ForOfStatement") {
      destructureInside((node.left.declarations ?? []).map(({ id }) => id).filter(readsAtRisk), node.body);
    } else if (node.params && node.body && !node.params.some(({ type }) => type === "AssignmentPattern")) {
      destructureInside(node.params.filter(readsAtRisk), node.body);
    }
  });

  let result = "";
  let done = 0;
  for (const { at, to, text } of edits.sort((a, b) => a.at - b.at || a.order - b.order)) {
    result += code.slice(done, at) + text;
    done = to;
  }
  const list = (wanted: boolean): string => JSON.stringify([...pinned].filter((name) => getters.has(name) === wanted));
  return [
    `import { builtin as __builtin, ${[...guards].join("")}top as __top, pin as __pin, staticMethod as __staticMethod, toCall as __toCall, toRead as __toRead } from ${JSON.stringify(BUILTINS)};`,
    pinned.size > 0 ? `__pin(${list(false)}, ${list(true)});` : "",
    ...Array.from(constants, ([name, value]) => `const ${name} = /* @__PURE__ */ ${value};`),
    result + code.slice(done),
  ].join(" ");
}

let names: DomNames | undefined;
/** Several bundles hold the same files. */
const rewritten = new Map<string, string>();

export function isolateAgent(): Rolldown.Plugin {
  return {
    name: "isolate-agent",
    transform(code, id) {
      if (!AGENT_CODE.test(id)) return undefined;
      if (resolve(id) === BUILTINS) return { code: code + GUARDS.join(""), map: null };
      const program = (): Syntax => this.parse(code, { lang: "ts", preserveParens: true }) as unknown as Syntax;
      if (!rewritten.has(code)) rewritten.set(code, rewrite(code, program(), (names ??= readDomNames())));
      return { code: rewritten.get(code), map: null };
    },
  };
}
