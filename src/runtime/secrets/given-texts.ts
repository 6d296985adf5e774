import { bindText, isSecret } from "../../plan/bind.ts";
import { bodiesOf, findDefinition } from "../../plan/definitions.ts";
import type { Bindings, Command, Plan, Step, Target, Text } from "../../plan/model.ts";
import { bindStep, callBindings } from "../flow/bind.ts";
import type { Job } from "../receipt.ts";

const GIVING_COMMANDS = ["typeText", "press", "setPasteboard", "open"] as const;

/** Text that a step gives to the app. */
export interface GivenText {
  readonly command: (typeof GIVING_COMMANDS)[number];
  readonly text: string;
  readonly target?: Target;
}

/** Every text that a job marks with `secret(...)`. */
export function markedSecrets(node: unknown): string[] {
  if (isSecret(node)) return [node.secret];
  return typeof node === "object" && node !== null ? Object.values(node).flatMap(markedSecrets) : [];
}

function textOf(command: Command): (Omit<GivenText, "text"> & { readonly text: Text }) | undefined {
  if (command.type === "open") return { command: command.type, text: command.payload.url };
  if (command.type === "press")
    return command.payload.key.length === 1
      ? { command: command.type, text: command.payload.key, target: command.payload.target }
      : undefined;
  if (command.type === "setPasteboard") return { command: command.type, text: command.payload.text };
  if (command.type !== "typeText" || !("text" in command.payload)) return undefined;
  return { command: command.type, text: command.payload.text, target: command.payload.target };
}

/** A stand-in for the element of a `forEach`, which isn't known until the loop runs. */
const anyElement: Target = { checks: [] };

function textsIn(steps: readonly Step[], root: Plan, plan: Plan, bindings: Bindings): GivenText[] {
  const inner = (body: readonly Step[], more: Partial<Bindings> = {}): GivenText[] =>
    textsIn(body, root, plan, {
      texts: { ...bindings.texts, ...more.texts },
      targets: { ...bindings.targets, ...more.targets },
    });
  return steps.flatMap((written) => {
    if (written.type === "action" && !GIVING_COMMANDS.some((type) => type === written.action.command.type)) return [];
    const step = bindStep(written, bindings);
    switch (step.type) {
      case "action": {
        const given = textOf(step.action.command);
        return typeof given?.text === "string" && given.text ? [{ ...given, text: given.text }] : [];
      }
      case "heist":
        return textsIn(step.heist.body, step.heist, step.heist, bindings);
      case "invoke": {
        const definition = findDefinition(root, plan, step.invoke.path);
        return definition ? textsIn(definition.body, root, definition, callBindings(definition, step.invoke)) : [];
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

/** Every text without `secret(...)` that a job might type, paste or open. Any of them may hold a password. */
export function givenTextsOf({ plan, args }: Job): GivenText[] {
  return textsIn(plan.body, plan, plan, args);
}
