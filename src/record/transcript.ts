// Turns a journal into a heist with expectations.
import type { Command, Expectation, Plan, Step } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import type { Device } from "../runtime/device.ts";
import type { HistoryEvent } from "../runtime/receipt.ts";
import { isCheckable } from "../runtime/subject.ts";
import { checkedState } from "../runtime/task/checked.ts";
import { addExpectations, type StepRun } from "../refine/expectations.ts";
import { LATE_OUTCOME_MS, type Refinement, refinementOf } from "../refine/refinement.ts";
import { isKept, type Entry, type Journal } from "./journal.ts";
import { choosing, isField, slideTo, stepOf, targetIn } from "./actions.ts";

/** The pointer opens tooltips as it crosses the page. A replay moves differently, so no step may expect one. */
const IGNORED = new Set(["tooltip"]);

const DIALOG = { checks: [{ kind: "role", value: "dialog" }] } as const;
const DIALOG_OPENS: Expectation = {
  predicate: { type: "changed", scope: "elements", assertions: [{ type: "appeared", target: DIALOG }] },
};

/** Opening a list and picking from it is one `choose`. */
function withChoices(entries: readonly Entry[]): Entry[] {
  const merged: Entry[] = [];
  for (const entry of entries) {
    const last = merged.at(-1);
    const from =
      last?.command?.type === "activate" && last.node?.role === "combobox" && !isField(last.node) && targetIn(last);
    const option = entry.command?.type === "activate" && entry.node?.role === "option" && entry.node.label;
    if (from && option)
      merged[merged.length - 1] = {
        ...last,
        at: entry.at,
        settledAt: entry.settledAt,
        command: choosing(from, option),
      };
    else merged.push(entry);
  }
  return merged;
}

/** A plain click that left a box, switch or radio button in another state is a `setChecked`, which proves that state. */
function asSetChecked({ command, node, ended }: Entry): Command | undefined {
  if (command?.type !== "activate" || command.payload.holding || !node || !ended || !isCheckable(node))
    return undefined;
  const state = checkedState(ended);
  if (state === "mixed" || state === checkedState(node)) return undefined;
  return { type: "setChecked", payload: { target: command.payload.target, checked: state === "checked" } };
}

function stepFor(entry: Entry): Step | undefined {
  const { command, slides, node, value = "" } = entry;
  const target = targetIn(entry);
  if (slides && target) return slideTo(target, node?.value ?? "", value);
  if (command && entry.opensDialog) return { type: "action", action: { command, expectation: DIALOG_OPENS } };
  const unchanged = command?.type === "typeText" && "text" in command.payload && !command.payload.text && !node?.value;
  return command && !unchanged ? stepOf(asSetChecked(entry) ?? command) : undefined;
}

/**
 * The index at which an action's events end. A person may pause for long, so changes after a quiet spell are left
 * out.
 */
function endOf({ begin, at, settledAt = at }: Entry, next: number, events: readonly HistoryEvent[]): number {
  let latest = settledAt;
  for (const [offset, event] of events.slice(begin, next).entries()) {
    if (event.at > latest + LATE_OUTCOME_MS) return begin + offset;
    if (event.type === "patch" && !event.cause) latest = Math.max(latest, event.at);
  }
  return next;
}

export function transcribe({ baseline, events, entries }: Journal, device: Device): Refinement {
  const kept = withChoices(entries.filter(isKept));
  const dropped = entries.filter((entry) => !isKept(entry));
  const notes: string[] = [];
  const runs: StepRun[] = [];
  const body: Step[] = [];
  for (const [index, entry] of kept.entries()) {
    const step = device.redact(stepFor(entry));
    const { command, begin, node, at } = entry;
    const note = entry.note ?? (command ? undefined : "input to something that has no role or name was left out");
    if (note) notes.push(`After step ${body.length + (step ? 1 : 0)}, ${note}.`);
    if (command?.type === "upload")
      notes.push(`Step ${body.length + 1} has only the names of its files: add their folders.`);
    if (!step) continue;
    body.push(step);
    const end = endOf(entry, Math.max(begin, kept[index + 1]?.begin ?? events.length), events);
    // While a secret is typed, the page may echo parts of it that no mask covers.
    const isSecret = command?.type === "typeText" && JSON.stringify(step).includes(SECRET_MASK);
    if (end <= begin || isSecret || entry.opensDialog) continue;
    const hasStrayInput = dropped.some((other) => other.at >= at && other.begin < end);
    const bindings = { texts: {}, targets: {} };
    runs.push({ step, begin, end, startMs: at, subject: node?.id, hasStrayInput, bindings });
  }
  const plan: Plan = { version: 3, name: "recording", body };
  const refined = addExpectations(plan, runs, device.redact({ baseline, events }), IGNORED);
  return refinementOf({ plan: refined.plan, notes: [...notes, ...refined.notes] });
}
