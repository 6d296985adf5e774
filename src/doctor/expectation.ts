// Repairs of what a step expects or waits for. Each must hold when the failing run is replayed.
import type { Assertion, Match, Predicate, Target } from "../plan/model.ts";
import { printPredicate, printString, printTarget, SECRET_MASK } from "../plan/print.ts";
import { describe } from "../runtime/explain/describe.ts";
import { swap } from "../runtime/explain/near.ts";
import { heldOver, mirrorAt } from "../runtime/history.ts";
import { findAll } from "../runtime/resolve.ts";
import { screenOf } from "../runtime/screen.ts";
import { textTest } from "../runtime/text.ts";
import type { NodeId } from "../protocol/node.ts";
import { sameJson } from "../plan/rewrite.ts";
import type { Repaired } from "./action.ts";
import type { Comparison, ComparedRun } from "./comparison.ts";
import { type NoRepair, noRepair, type Suggestion } from "./diagnosis.ts";
import { likeness, otherMessage } from "./wording.ts";

type Part = Predicate | Assertion;

interface Fix extends Pick<Suggestion, "confidence" | "reasons"> {
  readonly part: Part;
}

const REPLAYED = "It holds when the failing run is replayed.";

function partsOf(part: Part): Part[] {
  if ("predicates" in part) return part.predicates.flatMap(partsOf);
  return "assertions" in part && part.assertions.length > 0 ? [...part.assertions] : [part];
}

function asPredicate(part: Part): Predicate {
  const changes = part.type === "appeared" || part.type === "disappeared" || part.type === "updated";
  return changes ? { type: "changed", scope: "elements", assertions: [part] } : (part as Predicate);
}

const print = (part: Part): string => printPredicate(asPredicate(part));

function held({ span, history }: ComparedRun, parts: readonly Part[]): boolean[] {
  return heldOver(span, parts.map(asPredicate), history, mirrorAt(history, span.begin));
}

/** The events to look at: the step's end, and the last few at which something that it had shown was about to go. */
function checkpointsOf({ span, history }: ComparedRun): number[] {
  const shown = new Set<NodeId>();
  const checkpoints = history.events.slice(span.begin, span.end).flatMap((event, offset) => {
    if (event.type !== "patch") return [];
    const takesBack = [...(event.remove ?? []), ...(event.cause ? [] : (event.put ?? [])).map(({ id }) => id)].some(
      (id) => shown.has(id),
    );
    for (const { id } of event.put ?? []) shown.add(id);
    return takesBack ? [span.begin + offset] : [];
  });
  return [span.end, ...checkpoints.reverse().slice(0, 3)];
}

function reworded(comparison: Comparison, from: string, to: string, build: (match: Match) => Part): Fix | NoRepair {
  const objection = to.includes(SECRET_MASK) ? "it holds a secret" : otherMessage(from, to, comparison.given);
  if (objection) return noRepair("notTheSame", `${printString(from)} is ${printString(to)} now, but ${objection}.`);
  const reasons = [`${printString(from)} was reworded as ${printString(to)}.`];
  return {
    part: build({ mode: "exact", value: to }),
    confidence: likeness(from, to) < 0.6 ? "low" : "medium",
    reasons,
  };
}

function fixAnnouncement(comparison: Comparison, part: Extract<Part, { type: "notification" }>): Fix | NoRepair {
  const [were = [], are = []] = [comparison.pass, comparison.fail].map(({ span, history }) =>
    history.events
      .slice(span.begin, span.end)
      .flatMap((event) => (event.type === "patch" && !event.cause ? (event.announcements ?? []) : []))
      .map(({ text }) => text),
  );
  const from = part.text && were.find(textTest(part.text));
  const [to] = are
    .filter((text) => !were.includes(text))
    .sort((one, other) => likeness(from ?? "", other) - likeness(from ?? "", one));
  if (!from || !to)
    return noRepair("behaviourChanged", "The step no longer makes that announcement, nor another in its place.");
  return reworded(comparison, from, to, (text) => ({ ...part, text }));
}

function fixTitle(comparison: Comparison, part: Extract<Part, { scope: "screen" }>): Fix | NoRepair {
  const { pass, fail } = comparison;
  if (!held(fail, [{ type: "changed", scope: "screen" }])[0])
    return noRepair("behaviourChanged", "The screen no longer changes.");
  const pairing = comparison.compare(pass.at(pass.span.end), fail.at(fail.span.end));
  const [from, to] = [screenOf(pairing.before).title, screenOf(pairing.after).title];
  const old = [...pairing.before.all()].find(({ role, label }) => label === from && /heading|dialog/.test(role));
  if (!old) return reworded(comparison, from, to, (match) => ({ ...part, match }));
  const repair = comparison.retarget(pairing, old, {
    checks: [
      { kind: "role", value: old.role },
      { kind: "label", match: { mode: "exact", value: from } },
    ],
  });
  if (!("node" in repair)) return repair;
  if (repair.node.label !== to) return noRepair("otherScreen", `The step leads to ${printString(to)} now.`);
  return { ...repair, part: { ...part, match: { mode: "exact", value: to } } };
}

function fixTarget(comparison: Comparison, part: Extract<Part, { target: Target }>): Fix | NoRepair {
  const { pass, fail } = comparison;
  const { target } = part;
  const early = part.type === "disappeared";
  const checkpoint = (early ? [pass.span.begin] : [...checkpointsOf(pass), pass.span.begin]).find(
    (index) => findAll(pass.at(index), target).length > 0,
  );
  const unmet = noRepair(
    "behaviourChanged",
    `${print(part)} is unmet because the app acts differently, not because it names things differently.`,
  );
  if (checkpoint === undefined || part.type === "missing") return unmet;
  // If the target still matches, then it is the state that is wrong, and a narrower target would only hide that.
  const isAboutState = ["listed", "visible", "inView", "obscured"].includes(part.type);
  if (isAboutState && findAll(fail.at(fail.span.end), target, "known").length > 0) return unmet;
  const before = pass.at(checkpoint);
  const matches = before.inReadingOrder(findAll(before, target));
  const [first, last] = [pass.at(pass.span.begin), pass.at(pass.span.end)];
  // Of several matches, the one that the step touched is the one that was meant.
  const old = matches.find(({ id }) => !sameJson(first.get(id), last.get(id))) ?? matches[0];
  if (!old) return unmet;
  let refused: NoRepair | undefined;
  for (const index of checkpoint === pass.span.begin && first !== last ? [fail.span.begin] : checkpointsOf(fail)) {
    const repair = comparison.retarget(comparison.compare(before, fail.at(index)), old, target);
    if (!("node" in repair)) {
      refused ??= repair;
      continue;
    }
    // If the step used to create the element, then one that was there before the step can't be its successor.
    const stale = fail.at(fail.span.begin).get(repair.node.id)?.label === repair.node.label;
    if (stale && first.get(old.id)?.label !== old.label && fail.step.type !== "wait") {
      return noRepair(
        "behaviourChanged",
        `The step no longer brings ${describe(old)}: ${describe(repair.node)} was there before it.`,
      );
    }
    const fixed = { ...part, target: repair.target };
    if (held(fail, [fixed])[0]) return { ...repair, part: fixed };
    if (
      fixed.type === "updated" &&
      fixed.property === "hint" &&
      old.hint &&
      repair.node.hint &&
      old.hint !== repair.node.hint
    ) {
      return reworded(comparison, old.hint, repair.node.hint, (after) => ({ ...fixed, after }));
    }
    refused ??= unmet;
  }
  return refused ?? unmet;
}

function fixPart(comparison: Comparison, part: Part): Fix | NoRepair {
  if (part.type === "notification") return fixAnnouncement(comparison, part);
  if (part.type === "changed" && part.scope === "screen") return fixTitle(comparison, part);
  if ("target" in part) return fixTarget(comparison, part);
  return noRepair("behaviourChanged", `${print(part)} is unmet because the app acts differently.`);
}

export function repairExpectation(comparison: Comparison, written: Predicate): Repaired | NoRepair {
  const parts = partsOf(written);
  const met = held(comparison.fail, parts);
  const suggestions: Suggestion[] = [];
  let predicate = written;
  for (const part of parts.filter((_, index) => !met[index])) {
    const fix = fixPart(comparison, part);
    if (!("part" in fix)) return fix;
    const [from, to] =
      "target" in part && "target" in fix.part && sameJson({ ...fix.part, target: part.target }, part)
        ? [printTarget(part.target), printTarget(fix.part.target)]
        : [print(part), print(fix.part)];
    if (!suggestions.some((each) => each.from === from && each.to === to)) {
      suggestions.push({ from, to, confidence: fix.confidence, reasons: [...fix.reasons, REPLAYED] });
    }
    predicate = swap(predicate, part, fix.part);
  }
  if (suggestions.length > 0 && held(comparison.fail, [predicate])[0]) return { suggestions, predicate };
  return noRepair("behaviourChanged", "No other wording would have met the expectation: the app acts differently.");
}
