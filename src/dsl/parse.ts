// Reads source text onto the builders. Nothing in it is executed: the only things that can be
// called are the language's functions, the methods named here, and the source's own definitions.
import type * as Syntax from "acorn";
import { limits } from "../plan/limits.ts";
import type * as IR from "../plan/model.ts";
import type { BuilderName } from "../plan/names.ts";
import { didYouMean } from "../plan/spelling.ts";
import { refuseSteps } from "../plan/admit/size.ts";
import * as builders from "./builders.ts";
import { toPlan, toPredicate, toTarget } from "./compile.ts";
import { kindOf } from "./arguments.ts";
import { atSourceSite, withVariables } from "./scope.ts";
import { isPlan, toSteps, type Steps } from "./steps.ts";
import { NOT_JAVASCRIPT, SourceText } from "./syntax.ts";

type Callable = (...args: unknown[]) => unknown;
type Names = ReadonlyMap<string, unknown>;

// With `satisfies`, the compiler names any word of the vocabulary that has no builder.
const functions: Names = new Map(Object.entries(builders satisfies Record<BuilderName, unknown>));
const methods = ["expect", "withoutExpectation", "until", "else", "when", "ordinal"];

const otherSyntax: Partial<Record<string, string>> = {
  ImportDeclaration: "Leave out the imports: every function of the language is in scope.",
  IfStatement: "To branch, use when(predicate, steps).",
  ForOfStatement: "To loop, use forEach(items, (item) => steps).",
  ForStatement: "To loop, use forEach or repeatUntil.",
  WhileStatement: "To loop, use repeatUntil(predicate, steps).",
  AwaitExpression: "Leave out await: steps run in order.",
  BinaryExpression: "Write the value out. To match part of a text, use contains, prefix or suffix.",
};

class Reader {
  readonly source: SourceText;
  readonly constants = new Map<string, unknown>();
  /**
   * The size of each constant. Every use counts it again, since a constant that uses the previous one twice
   * doubles on each line.
   */
  readonly #weights = new Map<string, number>();
  #weight = 0;

  constructor(source: SourceText) {
    this.source = source;
  }

  unsupported(node: Syntax.Node): never {
    const what = node.type.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
    this.source.refuse(node, `This ${what} is not part of the language.`, otherSyntax[node.type] ?? NOT_JAVASCRIPT);
  }

  at<Result>({ start }: Syntax.Node, build: () => Result): Result {
    return atSourceSite(() => this.source.positionOf(start), build);
  }

  #lookUp(node: Syntax.Identifier, locals: Names): unknown {
    const { name } = node;
    const scope = locals.has(name) ? locals : this.constants.has(name) ? this.constants : functions;
    if (scope === this.constants && (this.#weight += this.#weights.get(name) ?? 0) > limits.sourceExpansion) {
      const reason = `With its constants written out, the source has more than ${limits.sourceExpansion} expressions.`;
      this.source.refuse(node, reason, "Split the heist into several.", "too_large");
    }
    if (scope.has(name) || name === "undefined") return scope.get(name);
    if (name === "read" || name === "outline") {
      const hint = "In a test, call it on the device. In the commands and over MCP, use get_interface.";
      this.source.refuse(node, `"${name}" is a method of a device, and no step.`, hint, "unknown_name");
    }
    const known = [...locals.keys(), ...this.constants.keys(), ...functions.keys()];
    const otherwise = "Text goes in quotes, and a const comes before its first use. See docs/reference/source-text.md.";
    this.source.refuse(node, `"${name}" is not defined.`, didYouMean(name, known, otherwise), "unknown_name");
  }

  value(node: Syntax.AnyNode, locals: Names): unknown {
    this.#weight++;
    switch (node.type) {
      case "Literal":
        // Acorn gives no value for a pattern that this version of JavaScript can't compile.
        if (node.regex && !node.value)
          this.source.refuse(node, "This pattern can't be compiled.", "Write a simpler one.");
        return node.value;
      case "TemplateLiteral":
        if (node.expressions.length === 0) return node.quasis[0]?.value.cooked;
        return this.source.refuse(
          node,
          "Nothing can be put into a template string.",
          "Pass a parameter whole, as in label(contains(item)).",
        );
      case "UnaryExpression":
        if (node.operator !== "-" || node.argument.type !== "Literal" || typeof node.argument.value !== "number") break;
        return -node.argument.value;
      case "Identifier":
        return this.#lookUp(node, locals);
      case "ArrayExpression":
        return this.#list(node.elements, node, (item) => this.value(item, locals));
      case "ObjectExpression":
        return this.#object(node, locals);
      case "CallExpression":
        return node.callee.type === "MemberExpression" ? this.#chain(node, locals) : this.#first(node, locals);
      case "MemberExpression":
        this.source.refuse(node, "A property can't be read.", "Only methods such as .expect(...) follow a dot.");
    }
    return this.unsupported(node);
  }

  #list(
    items: readonly (Syntax.AnyNode | null)[],
    owner: Syntax.Node,
    read: (item: Syntax.AnyNode) => unknown,
  ): unknown[] {
    const values: unknown[] = [];
    for (const item of items) {
      if (!item) this.source.refuse(owner, "This array has a gap.", "Remove the extra comma.");
      const value = read(item.type === "SpreadElement" ? item.argument : item);
      if (item.type !== "SpreadElement") values.push(value);
      else if (Array.isArray(value)) for (const each of value) values.push(each);
      else this.source.refuse(item, "Only an array can be spread.", "Leave out the dots.");
    }
    return values;
  }

  #object(node: Syntax.ObjectExpression, locals: Names): unknown {
    const entries = new Map<string, unknown>();
    for (const entry of node.properties) {
      if (entry.type !== "Property" || entry.computed) this.unsupported(entry);
      const key = entry.key.type === "Identifier" ? entry.key.name : String(this.value(entry.key, locals));
      // These keys are refused so that an object literal, which is only for options and points, can't pass for a built
      // value.
      if (["kind", "node", "body", "version"].includes(key)) {
        this.source.refuse(
          entry,
          `No option is named "${key}".`,
          "Write plans with the language's functions.",
          "unknown_key",
        );
      }
      if (entries.has(key)) this.source.refuse(entry, "This option is given twice.", "Keep one.", "duplicate_name");
      entries.set(key, this.value(entry.value, locals));
    }
    return Object.fromEntries(entries);
  }

  /** Turns an arrow function into a callback that interprets the arrow's syntax when a builder calls it. */
  #body(node: Syntax.ArrowFunctionExpression, outer: Names): Callable {
    if (node.async) this.source.refuse(node, "A body can't be async.", "Leave out async: steps run in order.");
    const names = node.params.map((each) => (each.type === "Identifier" ? each.name : this.unsupported(each)));
    let result: Syntax.AnyNode = node.body;
    if (result.type === "BlockStatement") {
      const [only, ...others] = result.body;
      if (only?.type !== "ReturnStatement" || !only.argument || others.length > 0) {
        this.source.refuse(result, "A body must return its steps.", "Write (item) => [ ... ], with square brackets.");
      }
      result = only.argument;
    }
    const steps = result;
    const body: Callable = (...args) =>
      this.value(steps, new Map([...outer, ...names.map((name, index) => [name, args[index]] as const)]));
    const head = (): string => `(${names.join(", ")}) =>`;
    return Object.defineProperties(body, { length: { value: names.length }, toString: { value: head } });
  }

  #call(node: Syntax.CallExpression, place: Syntax.Node, callee: Callable, locals: Names): unknown {
    const args = this.#list(node.arguments, node, (arg) =>
      arg.type === "ArrowFunctionExpression" ? this.#body(arg, locals) : this.value(arg, locals),
    );
    return this.at(place, () => callee(...args));
  }

  #method(receiver: unknown, { computed, property }: Syntax.MemberExpression): Callable {
    if (computed || property.type !== "Identifier")
      this.source.refuse(property, "A method is named plainly.", NOT_JAVASCRIPT);
    const known = kindOf(receiver) ? methods.filter((name) => name in (receiver as object)) : [];
    const method = known.includes(property.name) ? (receiver as Record<string, Callable>)[property.name] : undefined;
    if (method) return method.bind(receiver);
    const hint = didYouMean(property.name, known, "It has no methods.");
    this.source.refuse(property, `.${property.name} can't follow this.`, hint, "unknown_name");
  }

  /**
   * Reads a chain of method calls in a loop. The limit on nesting doesn't bound its length, so recursion could
   * overflow the stack.
   */
  #chain(last: Syntax.CallExpression, locals: Names): unknown {
    const links: [Syntax.CallExpression, Syntax.MemberExpression][] = [];
    let head: Syntax.AnyNode = last;
    while (head.type === "CallExpression" && head.callee.type === "MemberExpression") {
      if (links.push([head, head.callee]) > limits.steps) {
        this.source.refuse(last, `A chain has more than ${limits.steps} calls.`, "Shorten it.", "too_large");
      }
      head = head.callee.object;
    }
    let result = this.value(head, locals);
    for (const [call, member] of links.reverse())
      result = this.#call(call, member.property, this.#method(result, member), locals);
    return result;
  }

  #first(node: Syntax.CallExpression, locals: Names): unknown {
    if (node.callee.type !== "Identifier") this.unsupported(node.callee);
    const callee = this.#lookUp(node.callee, locals);
    if (callee === builders.step) {
      const reason = "step(...) runs a test's own code, so it can't be written in source text.";
      this.source.refuse(node, reason, "Use the language's own actions.", "live_only");
    }
    if (typeof callee === "function") return this.#call(node, node, callee as Callable, locals);
    const hint = functions.has(node.callee.name)
      ? "A variable hides the function: give it another name."
      : "Leave out the parentheses.";
    this.source.refuse(node, `"${node.callee.name}" can't be called.`, hint);
  }

  declare(statement: Syntax.VariableDeclaration): void {
    if (statement.kind !== "const") this.source.refuse(statement, "Variables can't change.", "Use const.");
    for (const { id, init } of statement.declarations) {
      if (id.type !== "Identifier" || !init) this.unsupported(id);
      if (init.type === "ArrowFunctionExpression") {
        this.source.refuse(
          init,
          "A const can't be a function.",
          'Use define("name", param("item"), (item) => [ ... ]).',
        );
      }
      const before = this.#weight;
      this.constants.set(id.name, this.value(init, new Map()));
      this.#weights.set(id.name, this.#weight - before);
    }
  }
}

export interface ParseOptions {
  /** The name that errors and receipts give the source. */
  readonly file?: string;
}

/** Gives the plan of source text: steps as statements, or `const` definitions and one `heist(...)`. */
export function parseHeist(text: string, { file }: ParseOptions = {}): IR.Plan {
  const reader = new Reader(new SourceText(text, file));
  const program = reader.source.parse();
  const values: unknown[] = [];
  let steps = 0;
  withVariables([], () => {
    for (const statement of program.body) {
      if (statement.type === "VariableDeclaration") reader.declare(statement);
      else if (statement.type === "ExpressionStatement") {
        const value = reader.value(statement.expression, new Map());
        reader.at(statement, () => {
          if ((steps += toSteps(value, "A heist").length) > limits.steps) refuseSteps();
        });
        values.push(value);
      } else if (statement.type !== "EmptyStatement") reader.unsupported(statement);
    }
  });
  const first = program.body.find(({ type }) => type === "ExpressionStatement");
  if (!first) {
    const [plan, ...others] = new Set([...reader.constants.values()].filter(isPlan));
    if (plan && others.length === 0) return reader.at(program, () => toPlan(plan));
    const hint = "Write steps as statements, or end with the one heist(name, steps) to run.";
    return reader.source.refuse({ start: 0 }, "The source has no steps.", hint, "empty_body");
  }
  const [only] = values;
  return reader.at(first, () => toPlan((values.length === 1 && isPlan(only) ? only : values) as Steps));
}

function parseExpression<Result>(
  text: string,
  what: string,
  convert: (value: unknown, recipient: string) => Result,
): Result {
  const reader = new Reader(new SourceText(text));
  const [only, extra] = reader.source.parse().body;
  if (only?.type !== "ExpressionStatement" || extra) {
    return reader.source.refuse(extra ?? { start: 0 }, `This is not one ${what}.`, "Give a single expression.");
  }
  const value = reader.value(only.expression, new Map());
  return reader.at(only, () => convert(value, "This argument"));
}

/** One target, as source text. It is admitted with the plan that it is put into. */
export function parseTarget(text: string): IR.Target {
  return parseExpression(text, "target", toTarget);
}

/** One predicate, as source text. It is admitted with the plan that it is put into. */
export function parsePredicate(text: string): IR.Predicate {
  return parseExpression(text, "predicate", toPredicate);
}
