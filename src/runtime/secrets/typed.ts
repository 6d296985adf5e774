import { bindText, isSecret } from "../../plan/bind.ts";
import { bodiesOf, findDefinition } from "../../plan/definitions.ts";
import type { Bindings, Plan, Step, Target } from "../../plan/model.ts";
import { bindStep, callBindings } from "../flow/bind.ts";
import type { Job } from "../receipt.ts";

export interface Typing {
  readonly text: string;
  readonly target?: Target;
}

/** Every text that a job marks with `secret(...)`. */
export function markedSecrets(node: unknown): string[] {
  if (isSecret(node)) return [node.secret];
  return typeof node === "object" && node !== null ? Object.values(node).flatMap(markedSecrets) : [];
}

/** Stands for a loop's element, which isn't known before the loop runs. */
const anyElement: Target = { checks: [] };

function typingsIn(steps: readonly Step[], root: Plan, plan: Plan, bindings: Bindings): Typing[] {
  const inner = (body: readonly Step[], more: Partial<Bindings> = {}): Typing[] =>
    typingsIn(body, root, plan, {
      texts: { ...bindings.texts, ...more.texts },
      targets: { ...bindings.targets, ...more.targets },
    });
  return steps.flatMap((written) => {
    if (written.type === "action" && written.action.command.type !== "typeText") return [];
    const step = bindStep(written, bindings);
    switch (step.type) {
      case "action": {
        const { command } = step.action;
        const text = command.type === "typeText" && "text" in command.payload ? command.payload.text : undefined;
        return command.type === "typeText" && typeof text === "string" && text
          ? [{ text, target: command.payload.target }]
          : [];
      }
      case "heist":
        return typingsIn(step.heist.body, step.heist, step.heist, bindings);
      case "invoke": {
        const definition = findDefinition(root, plan, step.invoke.path);
        return definition ? typingsIn(definition.body, root, definition, callBindings(definition, step.invoke)) : [];
      }
      case "for_each_string": {
        const { values, parameter, body } = step.for_each_string;
        return values.flatMap((value) => inner(body, { texts: { [parameter]: bindText(value, bindings) } }));
      }
      case "for_each_element":
        return inner(step.for_each_element.body, { targets: { [step.for_each_element.parameter]: anyElement } });
      default:
        return bodiesOf(step).flatMap((body) => inner(body.steps));
    }
  });
}

/** Every unmarked text that a job might type, and where. Any of them may turn out to be a password. */
export function typingsOf({ plan, args }: Job): Typing[] {
  return typingsIn(plan.body, plan, plan, args);
}
