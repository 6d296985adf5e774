// A receipt masks what was secret. For its source to run, each mask becomes a parameter.
import { isSecret } from "../plan/bind.ts";
import { argumentsOf, findDefinition, parametersOf } from "../plan/definitions.ts";
import type { Argument, Payloads, Plan, Step } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import { isJson, type Json, rewrite, textsIn } from "../plan/rewrite.ts";

const isMasked = (text: unknown): boolean => isSecret(text) || (typeof text === "string" && text.includes(SECRET_MASK));

function camelCase(text: string | undefined): string {
  const words =
    text
      ?.replaceAll(SECRET_MASK, "")
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g) ?? [];
  const [first = "secretText", ...rest] = words.slice(0, 3).map((word) => word.slice(0, 16));
  return first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

function namesIn(part: unknown): string[] {
  if (!isJson(part)) return [];
  const own = [part["name"], part["parameter"]].filter((name) => typeof name === "string");
  return [...own, ...Object.values(part).flatMap(namesIn)];
}

function withParameters(plan: Plan, added: readonly string[]): Plan {
  const { parameter: _, parameters: __, ...rest } = plan;
  const all = [...parametersOf(plan), ...added.map((name) => ({ type: "string", name }) as const)];
  return { ...rest, ...(all.length > 1 ? { parameters: all } : all[0] && { parameter: all[0] }) };
}

class SecretExtractor {
  readonly names: string[] = [];
  private readonly taken: Set<string>;
  private readonly extracted = new Map<Plan, { readonly body: readonly Step[]; readonly needs: readonly string[] }>();

  constructor(plan: Plan) {
    this.taken = new Set(namesIn(plan));
  }

  /** The plan and its definitions, each with the parameters that it, or what it calls, needs. */
  plan(plan: Plan, root: Plan, declares = true): Plan {
    const { body, needs } = this.body(plan, root);
    const definitions = plan.definitions?.map((definition) => this.plan(definition, root));
    return withParameters({ ...plan, body, ...(definitions && { definitions }) }, declares ? needs : []);
  }

  private body(plan: Plan, root: Plan): { body: readonly Step[]; needs: readonly string[] } {
    const known = this.extracted.get(plan);
    if (known) return known;
    const needs = new Set<string>();
    const fresh = (hint?: string): string => {
      let name = camelCase(hint);
      for (let suffix = 2; this.taken.has(name); suffix++) name = `${camelCase(hint)}${suffix}`;
      this.taken.add(name);
      this.names.push(name);
      needs.add(name);
      return name;
    };
    const call = (invoke: Payloads["invoke"]): object => {
      const callee = findDefinition(root, plan, invoke.path);
      const own = argumentsOf(invoke).map((argument, index): Argument => {
        if (!("value" in argument && isMasked(argument.value))) return rewrite(argument, extract);
        return { type: "string", value_ref: fresh(callee && parametersOf(callee)[index]?.name) };
      });
      const passed = callee ? this.body(callee, root).needs : [];
      for (const name of passed) needs.add(name);
      const all = [...own, ...passed.map((value_ref): Argument => ({ type: "string", value_ref }))];
      const expectation = invoke.expectation && { expectation: rewrite(invoke.expectation, extract) };
      return { path: invoke.path, ...(all.length > 1 ? { arguments: all } : { argument: all[0] }), ...expectation };
    };
    const extract = (part: Json): object | undefined => {
      const { text, ...rest } = part;
      if (part["type"] === "invoke") return { type: "invoke", invoke: call(part["invoke"] as Payloads["invoke"]) };
      if (part["type"] === "heist") {
        const inner = part["heist"] as Plan;
        for (const name of this.body(inner, inner).needs) needs.add(name);
        return { type: "heist", heist: this.plan(inner, inner, false) };
      }
      if (isMasked(text) && "mode" in part) {
        return { ...rewrite(rest, extract), text_ref: fresh(textsIn(part["target"]).at(-1)) };
      }
      if (Array.isArray(part["values"]) && part["values"].some(isMasked)) {
        const values = part["values"].map((item: unknown) => (isMasked(item) ? { ref: fresh() } : item));
        return { ...rewrite({ ...part, values: [] }, extract), values };
      }
      const key = ["text", "value", "url"].find((name) => isMasked(part[name]));
      return (key && { ...part, [key]: { ref: fresh(key === "url" ? key : undefined) } }) || undefined;
    };
    const result = { body: rewrite(plan.body, extract), needs: [...needs] };
    this.extracted.set(plan, result);
    return result;
  }
}

/** The plan with a parameter for each masked text, and the names of those. */
export function extractSecrets(plan: Plan): { plan: Plan; secrets: string[] } {
  if (!JSON.stringify(plan).includes(SECRET_MASK)) return { plan, secrets: [] };
  const extractor = new SecretExtractor(plan);
  return { plan: extractor.plan(plan, plan), secrets: extractor.names };
}
