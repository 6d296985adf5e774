// From a journal to a heist.
import type { Expectation, Plan, Step } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import type { Device } from "../runtime/device.ts";
import type { HistoryEvent } from "../runtime/receipt.ts";
import { addExpectations, type Turn } from "../refine/expectations.ts";
import { LINGER_MS, type Refinement, refinementOf } from "../refine/refinement.ts";
import { counts, type Entry, type Journal } from "./journal.ts";
import { choosing, isField, slideTo, stepOf, targetIn } from "./moves.ts";

/** A pointer brings these up on its way, and a replay takes another. */
const IGNORED = new Set(["tooltip"]);

const DIALOG = { checks: [{ kind: "role", value: "dialog" }] } as const;
const ASKS: Expectation = {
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
      merged[merged.length - 1] = { ...last, at: entry.at, rested: entry.rested, command: choosing(from, option) };
    else merged.push(entry);
  }
  return merged;
}

function stepFor(entry: Entry): Step | undefined {
  const { command, slides, node, value = "" } = entry;
  const target = targetIn(entry);
  if (slides && target) return slideTo(target, node?.value ?? "", value);
  if (command && entry.asks) return { type: "action", action: { command, expectation: ASKS } };
  const unchanged = command?.type === "typeText" && "text" in command.payload && !command.payload.text && !node?.value;
  return command && !unchanged ? stepOf(command) : undefined;
}

/** A person may wait for any time before the next step, and what a timer does meanwhile is no outcome. */
function endOf({ begin, at, rested = at }: Entry, next: number, events: readonly HistoryEvent[]): number {
  let latest = rested;
  for (const [offset, event] of events.slice(begin, next).entries()) {
    if (event.at > latest + LINGER_MS) return begin + offset;
    if (event.type === "patch" && !event.cause) latest = Math.max(latest, event.at);
  }
  return next;
}

export function transcribe({ baseline, events, entries }: Journal, device: Device): Refinement {
  const kept = withChoices(entries.filter(counts));
  const notes: string[] = [];
  const turns: Turn[] = [];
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
    if (end > begin && !isSecret && !entry.asks)
      turns.push({ step, begin, end, startMs: at, subject: node?.id, bindings: { texts: {}, targets: {} } });
  }
  const plan: Plan = { version: 3, name: "recording", body };
  const refined = addExpectations(plan, turns, device.redact({ baseline, events }), IGNORED);
  return refinementOf({ plan: refined.plan, notes: [...notes, ...refined.notes] });
}
