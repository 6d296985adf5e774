// Gathers the definitions that a heist calls into the plan, where version 3 will find them: a
// dotted path under namespaces at the root, and a bare name inside each plan that calls it.
import { attachmentsIn } from "./attachments.ts";
import { bodiesOf } from "./definitions.ts";
import { refuse } from "./error.ts";
import { limits } from "./limits.ts";
import type { Parameter, Plan, Step, StepOf } from "./model.ts";
import { refuseDefinitions, refuseSteps } from "./admit/size.ts";

/** A heist or definition as it was written. */
export interface Routine {
  readonly path?: string;
  readonly parameters: readonly Parameter[];
  readonly body: readonly Step[];
  /** Definitions that it holds, whether or not it calls them. */
  readonly listed: readonly Routine[];
}

export type CalleeOf = (call: StepOf<"invoke">, caller: Routine) => Routine | undefined;

interface Slot {
  readonly routines: Routine[];
  readonly children: Map<string, Slot>;
}

const emptySlot = (): Slot => ({ routines: [], children: new Map() });

function refuseClash(path: string): never {
  refuse("duplicate_name", `Two different definitions are named "${path}".`, "Give one of them another name.");
}

function toPlan(name: string | undefined, { routines: [routine], children }: Slot): Plan {
  const parameters = routine?.parameters ?? [];
  return {
    version: 3,
    ...(name !== undefined && { name }),
    ...(parameters.length > 1 ? { parameters } : parameters[0] && { parameter: parameters[0] }),
    ...(children.size > 0 && { definitions: Array.from(children, ([key, slot]) => toPlan(key, slot)) }),
    body: routine?.body ?? [],
  };
}

export function link(heist: Routine, calleeOf: CalleeOf): Plan {
  const root = emptySlot();
  const rootCalls: { caller: Slot; callee: Routine }[] = [];
  let steps = 0;
  let slots = 0;

  function place(owner: Slot, routine: Routine): void {
    let slot = owner;
    for (const name of (routine.path ?? "").split(".")) {
      const child = slot.children.get(name) ?? emptySlot();
      if (!slot.children.has(name) && ++slots > limits.definitions) refuseDefinitions();
      slot.children.set(name, child);
      slot = child;
    }
    if (!slot.routines.includes(routine)) fill(slot, routine);
  }

  function fill(slot: Slot, routine: Routine): void {
    const [first] = slot.routines;
    slot.routines.push(routine);
    for (const listed of routine.listed) place(slot, listed);
    visit(routine.body, slot, routine);
    // Two definitions of one name are allowed if they are equal, as when a helper function calls `define` each time it
    // runs.
    const text = ({ parameters, body }: Routine): string => JSON.stringify([parameters, body]);
    // Attached functions and bytes can't be compared, so two definitions that hold any are always different.
    if (first && (text(first) !== text(routine) || attachmentsIn(routine.body).length > 0)) {
      refuseClash(routine.path ?? "");
    }
  }

  function visit(body: readonly Step[], slot: Slot, routine: Routine): void {
    for (const step of body) {
      if (++steps > limits.steps) refuseSteps();
      for (const inner of bodiesOf(step)) visit(inner.steps, slot, routine);
      if (step.type === "heist") count(step.heist);
      const callee = step.type === "invoke" ? calleeOf(step, routine) : undefined;
      if (!callee) continue;
      const dotted = callee.path?.includes(".");
      if (dotted) rootCalls.push({ caller: slot, callee });
      place(dotted ? root : slot, callee);
    }
  }

  // An inline heist is linked already, but its steps still count.
  function count(plan: Plan): void {
    for (const definition of plan.definitions ?? []) count(definition);
    const pending = [...plan.body];
    for (const step of pending) {
      if (++steps > limits.steps) refuseSteps();
      if (step.type === "heist") count(step.heist);
      for (const inner of bodiesOf(step)) pending.push(...inner.steps);
    }
  }

  fill(root, heist);
  // A path is looked up in the caller's own definitions first. One there with the same dotted path would hide the
  // root's, so it is refused.
  for (const { caller, callee } of rootCalls) {
    const { path = "" } = callee;
    const own = path.split(".").reduce<Slot | undefined>((slot, name) => slot?.children.get(name), caller);
    if (own && !own.routines.includes(callee)) refuseClash(path);
  }
  return toPlan(heist.path, root);
}
