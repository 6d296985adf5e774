// What a step says, before any format: every reporter lays out these same lines.
import type { Candidate, Change, Failure, StepReceipt } from "../runtime/receipt.ts";
import { describeChange, describeElement, nameElement, roleWord } from "./elements.ts";
import { fingerprint } from "./fingerprint.ts";
import { inert, quote } from "./inert.ts";
import { type Line, type LineKind, MARKS, type StepText } from "./model.ts";

/** Up to this many changes are all listed. */
const LISTED = 60;
/** Past that, a role with more than `CROWD` changes of one kind keeps only its first few. */
const CROWD = 12;
const SAMPLE = 3;
const LOOPS: ReadonlySet<StepReceipt["type"]> = new Set(["for_each_element", "for_each_string", "repeat_until"]);

/** Test servers take whichever port is free, so a local port says nothing about the app. */
export function withoutPorts(text: string): string {
  return text.replace(/(\blocalhost|\b127\.0\.0\.1|\[::1\]):\d+/g, "$1");
}

/** A status holds its message as a value and as a child, and then announces it. Once is enough. */
export function withoutRepeats({ changes = [], announcements = [] }: StepReceipt): Change[] {
  const holders = changes.flatMap((change) =>
    change.kind === "updated" ? [change.before, change.element] : change.element,
  );
  const values = new Set(holders.flatMap(({ id, value }) => (value ? `${id} ${value}` : [])));
  const spoken = new Set(announcements.map(({ node, text }) => `${node} ${text}`));
  return changes.filter((change) => {
    const { id, parent, label, value } = change.element;
    if (change.kind !== "updated") return roleWord(change.element) !== "text" || !values.has(`${parent} ${label}`);
    const rest = { ...change, before: { ...change.before, value } };
    // The value of a field is news even when it is read out.
    return Boolean(change.element.actions) || !spoken.has(`${id} ${value}`) || describeChange(rest) !== undefined;
  });
}

/** Crowds are counted role by role, so one new button still shows among a thousand new rows. */
function changeLines(changes: readonly Change[]): Line[] {
  const told = changes.flatMap((change) => {
    const text = describeChange(change);
    return text === undefined ? [] : { kind: change.kind, role: roleWord(change.element), text };
  });
  const groups = new Map<string, { texts: string[]; seen: number }>();
  return told
    .map((item) => {
      const group = groups.get(item.kind + item.role) ?? { texts: [], seen: 0 };
      groups.set(item.kind + item.role, group);
      group.texts.push(item.text);
      return { ...item, group };
    })
    .flatMap(({ kind, role, text, group }) => {
      const line = { tone: kind, lead: MARKS[kind], text };
      if (told.length <= LISTED || group.texts.length <= CROWD || ++group.seen <= SAMPLE) return line;
      if (group.seen > SAMPLE + 1) return [];
      const rest = group.texts.slice(SAMPLE);
      // This tells one crowd from another of the same size.
      const digest = fingerprint(withoutPorts(rest.join("\n")));
      return { ...line, text: `… ${rest.length} more ${role} elements (digest ${digest})` };
    });
}

function list(tone: LineKind, lead: string, texts: readonly string[] = []): Line[] {
  const shown = texts.length > CROWD ? [...texts.slice(0, CROWD - 2), `… ${texts.length - CROWD + 2} more`] : texts;
  return shown.map((text) => ({ tone, lead, text: inert(text) }));
}

function describeCandidate({ element, hiddenBy, target }: Candidate, withTarget: boolean): string {
  return `${describeElement(element)}${hiddenBy ? `, hidden by ${hiddenBy}` : ""}${withTarget && target ? `: ${target}` : ""}`;
}

function failureLines(failure: Failure): Line[] {
  const { expected, message, nearMisses = [], candidates = [], suggestion } = failure;
  // A lone near miss has its target in the suggestion.
  const withTargets = nearMisses.length > 1 || !suggestion;
  return [
    ...list("failure", "expected", expected ? [expected] : []),
    ...list("failure", expected ? "but" : "reason", [message]),
    ...list(
      "help",
      "near miss",
      nearMisses.map((miss) => describeCandidate(miss, withTargets)),
    ),
    ...list(
      "help",
      "candidate",
      candidates.map((candidate) => describeCandidate(candidate, true)),
    ),
    ...list("help", "try", suggestion ? [suggestion] : []),
  ];
}

function focusLines({ focus }: StepReceipt): Line[] {
  if (!focus) return [];
  const [from, to] = [focus.from, focus.to].map((node) => (node ? nameElement(node) : "nothing"));
  return list("focus", "focus", [`${from} → ${to}`]);
}

/** `4: Tab ×3, Enter`. */
function keyLines({ keys }: StepReceipt): Line[] {
  if (!keys) return [];
  const starts = keys.flatMap((key, index) => (key === keys[index - 1] ? [] : index));
  const runs = starts.map((start, index) => {
    const count = (starts[index + 1] ?? keys.length) - start;
    return `${keys[start]}${count > 1 ? ` ×${count}` : ""}`;
  });
  return list("keys", "keys", [`${keys.length}: ${runs.join(", ")}`]);
}

/** What the step did to the app, and what was noticed along the way. */
function effectLines(step: StepReceipt): Line[] {
  const spoken = step.announcements?.map(
    ({ text, priority }) => quote(text) + (priority === "assertive" ? " (assertive)" : ""),
  );
  return [
    ...changeLines(withoutRepeats(step)),
    ...list("announced", "announced", spoken),
    ...focusLines(step),
    ...keyLines(step),
    ...list(
      "finding",
      "finding",
      step.findings?.map(({ kind, message }) => `${kind}: ${message}`),
    ),
    ...list("warning", "warning", step.warnings),
    ...list("warning", "page error", step.errors),
    ...list("warning", "pending", step.pending),
  ].map((line) => ({ ...line, text: withoutPorts(line.text) }));
}

/** A tick beside `when(p)` or `waitFor(p)` reads as if `p` held, so any other way through is named. */
function branchNote({ type, path, status, steps = [] }: StepReceipt): string | undefined {
  const taken = steps[0]?.path.slice(path.length) ?? "";
  if (type === "wait" && taken) return "timed out, so else ran";
  if (type !== "conditional") return undefined;
  if (!taken) return status === "passed" ? "nothing ran" : undefined;
  const place = /cases\[(\d+)\]/.exec(taken)?.[1];
  if (place === undefined) return "no case held, so else ran";
  return place === "0" ? undefined : `case ${Number(place) + 1} held`;
}

function stepNote(step: StepReceipt): string {
  const { failure, screen } = step;
  const [from, to] = [screen?.from, screen?.to].map((title) => withoutPorts(inert(title || "(untitled)")));
  return [failure?.kind, branchNote(step), screen && `screen changed: ${from} → ${to}`].filter(Boolean).join(", ");
}

/** A step's own words, without the steps inside it. */
export function describeStep(step: StepReceipt): Omit<StepText, "steps"> {
  return {
    status: step.status,
    title: withoutPorts(inert(step.source)),
    note: stepNote(step),
    lines: [...(step.failure ? failureLines(step.failure) : []), ...effectLines(step)],
  };
}

/** The steps inside a step. The middle of a long loop becomes one step that counts it. */
export function innerSteps({ type, steps = [] }: StepReceipt): readonly StepReceipt[] {
  const skipped = LOOPS.has(type) && steps.length > LISTED ? steps.slice(CROWD, -SAMPLE) : [];
  const [first] = skipped;
  if (!first) return steps;
  const { path, startMs, events } = first;
  const durationMs = skipped.reduce((sum, step) => sum + step.durationMs, 0);
  const source = `… ${skipped.length} more steps`;
  const gap: StepReceipt = {
    type,
    path,
    source,
    status: "passed",
    startMs,
    durationMs,
    events: { ...events, end: events.start },
  };
  return [...steps.slice(0, CROWD), gap, ...steps.slice(-SAMPLE)];
}

export function stepText(step: StepReceipt): StepText {
  return { ...describeStep(step), steps: innerSteps(step).map(stepText) };
}
