// Advice about plans that are admissible but prove less than they could. It never affects a run.
import { bodiesOf } from "../plan/definitions.ts";
import type { Payloads, Plan, Step } from "../plan/model.ts";
import { printCheck, printCommand } from "../plan/print.ts";
import { rewrite } from "../plan/rewrite.ts";
import { positionOf } from "../plan/sites.ts";
import { actionFor } from "../plan/vocabulary/commands.ts";
import { checksIn } from "../plan/vocabulary/targets.ts";
import { toPlan, type HeistInput } from "./compile.ts";
import { nameOf } from "./arguments.ts";

export const lintModes = ["none", "composition_quality", "strict_test"] as const;

export type LintMode = (typeof lintModes)[number];

export interface LintFinding {
  readonly severity: "warning" | "error";
  /** The place in the plan, such as `$.body[0].action`. */
  readonly path: string;
  readonly message: string;
  readonly suggestion?: string;
  /** Set for a plan that was parsed from source text. */
  readonly line?: number;
  readonly column?: number;
}

type Advice = Pick<LintFinding, "severity" | "message" | "suggestion">;

function adviseOn(action: Payloads["action"], strict: boolean, provedByLoop: boolean): Advice | undefined {
  const { command } = action;
  const group = actionFor(command.type).lint;
  const severity = strict && group !== "ambient" ? "error" : "warning";
  const advice = (fault: string, suggestion: string): Advice => ({
    severity,
    message: `${printCommand(command)} ${fault}.`,
    suggestion,
  });
  if (command.type === "typeText" && !command.payload.target) {
    return advice("types into whatever has the focus", "Name the field with { into: target }.");
  }
  if (group === "gesture") {
    return strict ? advice("is a gesture", "Use an action that the element declares, such as activate.") : undefined;
  }
  if (
    group === "observation" ||
    group === "selfProving" ||
    action.expectation ||
    action.without_expectation !== undefined ||
    provedByLoop
  )
    return undefined;
  return advice("has no expectation", "Add .expect(...), or say why not with .withoutExpectation(reason).");
}

/** One warning for each selector in the step's own targets. Those in its bodies are reported with their steps. */
function adviseOnCss(step: Step): Advice[] {
  if (step.type === "heist") return [];
  const bodies = new Set<unknown>(bodiesOf(step).flatMap(({ steps }) => steps));
  const own = rewrite(step, (part) => (bodies.has(part) ? {} : undefined));
  const selectors = new Set(checksIn(own).flatMap((check) => (check.kind === "css" ? printCheck(check) : [])));
  return Array.from(selectors, (printed) => ({
    severity: "warning",
    message: `${printed} depends on the markup, and is the last resort.`,
    suggestion: "If the element has a role or a name, use that. If it has none, give it one.",
  }));
}

/** Findings in the order of the plan. A definition is looked at once, however often it is called. */
export function lintHeist(input: HeistInput, mode: LintMode = "composition_quality"): LintFinding[] {
  const strict = nameOf("lint mode", mode, lintModes) === "strict_test";
  const findings: LintFinding[] = [];

  function report(step: Step, path: string, advice: Advice | undefined): void {
    const { line, column } = (advice && positionOf(step)) ?? {};
    if (advice) findings.push({ ...advice, path, ...(line !== undefined && { line, column }) });
  }

  function lintBody(steps: readonly Step[], path: string, provedByLoop = false): void {
    steps.forEach((step, index) => {
      const here = `${path}[${index}]`;
      if (step.type === "action") report(step, `${here}.action`, adviseOn(step.action, strict, provedByLoop));
      for (const advice of adviseOnCss(step)) report(step, `${here}.${step.type}`, advice);
      if (step.type === "heist") lintPlan(step.heist, `${here}.heist`);
      for (const body of bodiesOf(step)) {
        if (body.steps.length === 0) {
          const suggestion = "Give it steps, or a warn(...) that says why it has none.";
          report(step, here + body.path, { severity: "error", message: "This branch is empty.", suggestion });
        }
        // The outcome of `action.until(p)` is `p`.
        lintBody(body.steps, here + body.path, step.type === "repeat_until" && body.steps.length === 1);
      }
    });
  }

  function lintPlan(plan: Plan, path: string): void {
    plan.definitions?.forEach((definition, index) => lintPlan(definition, `${path}.definitions[${index}]`));
    lintBody(plan.body, `${path}.body`);
  }

  const plan = toPlan(input);
  if (mode !== "none") lintPlan(plan, "$");
  return findings;
}
