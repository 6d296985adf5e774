import { refuse } from "../error.ts";
import { limits } from "../limits.ts";

export function refuseSteps(path?: string): never {
  const hint = "A definition's steps count once, and again at every call. Split the heist into several.";
  refuse("too_many_steps", `The plan has more than ${limits.steps} steps.`, hint, path);
}

export function refuseDefinitions(path?: string): never {
  const hint = "Nested definitions and namespaces count too. Split the heist into several.";
  refuse("too_many_definitions", `The plan has more than ${limits.definitions} definitions.`, hint, path);
}

export function refuseParts(path?: string): never {
  const hint = "Use simpler targets, or split the heist into several.";
  refuse("too_large", `The plan has more than ${limits.parts} parts.`, hint, path);
}

export function refuseLongText(path?: string): never {
  refuse("too_large", `A text is longer than ${limits.stringBytes} bytes.`, "Shorten it, or split it up.", path);
}

/**
 * Bounds untrusted JSON before a schema reads it, so that neither depth nor a cycle can overflow
 * the stack, and so that the work of refusing it is bounded too.
 */
export function checkSize(input: unknown): void {
  const trail: string[] = [];
  const here = (): string => `$${trail.map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${key}`)).join("")}`;
  let parts = 0;
  let values = 0;
  let steps = 0;
  let definitions = 0;

  function measure(node: unknown, key: string): void {
    if (typeof node === "string" && node.length > limits.stringBytes) refuseLongText(here());
    if (typeof node !== "object" || node === null) return;
    if (trail.length > limits.nesting) {
      refuse("too_deep", `The plan nests more than ${limits.nesting} levels deep.`, "Flatten its steps and targets.");
    }
    if (Array.isArray(node)) {
      if ((key === "body" || key === "else_body") && (steps += node.length) > limits.steps) refuseSteps(here());
      if (key === "definitions" && (definitions += node.length) > limits.definitions) refuseDefinitions(here());
      if (node.length > limits.parts) refuseParts(here());
    }
    const names = Object.keys(node);
    if (++parts > limits.parts || (values += names.length) > 3 * limits.parts) refuseParts();
    for (const name of names) {
      trail.push(name);
      measure((node as Record<string, unknown>)[name], name);
      trail.pop();
    }
  }

  measure(input, "");
}
