// The two runs of the step that failed, and what has been found out about them so far.
import type { Check, Command, Target } from "../plan/model.ts";
import { printTarget, SECRET_MASK } from "../plan/print.ts";
import { describe } from "../runtime/explain/describe.ts";
import type { Mirror } from "../runtime/mirror.ts";
import type { History, Receipt, StepReceipt } from "../runtime/receipt.ts";
import { mirrorAt, type Span, spansOf } from "../runtime/history.ts";
import { findAll, shapeOf, targetOf } from "../runtime/resolve.ts";
import { findSubjects } from "../runtime/subject.ts";
import { exact, smallestTarget } from "../runtime/suggest.ts";
import { fold } from "../runtime/text.ts";
import type { TreeNode } from "../protocol/node.ts";
import { rewrite, textsIn } from "../plan/rewrite.ts";
import { type NoRepair, noRepair } from "./diagnosis.ts";
import { differencesIn } from "./differences.ts";
import { Pairing } from "./pairing.ts";
import { type Successor, successorOf } from "./successor.ts";
import { wordsOf } from "./wording.ts";

/** One run of the step. */
export class ComparedRun {
  readonly history: History;
  private readonly mirrors = new Map<number, Mirror>();

  constructor(
    receipt: Receipt,
    readonly step: StepReceipt,
  ) {
    this.history = receipt.history;
  }

  /** The part of the history on which the step's predicate was judged. */
  get span(): Span {
    const { step } = this;
    const first = spansOf(step.steps ?? [])[0];
    const covers = step.type === "invoke" || step.type === "repeat_until";
    const end = covers ? step.events.end : (step.steps?.[0]?.events.start ?? step.events.end);
    return { step, begin: covers && first ? first.begin : step.events.begin, end };
  }

  /** The interface before the event at `index`. The mirror is cached, so callers must not apply patches to it. */
  at(index: number): Mirror {
    const patches = this.history.events.slice(0, index).findLastIndex(({ type }) => type === "patch") + 1;
    const mirror = this.mirrors.get(patches) ?? mirrorAt(this.history, patches);
    this.mirrors.set(patches, mirror);
    return mirror;
  }
}

export interface Repair extends Successor {
  readonly target: Target;
}

const namesElement = ({ kind }: Check): boolean => ["label", "semantic", "identifier", "role", "having"].includes(kind);

export class Comparison {
  /** The words that the heist typed or picked. An outcome that loses one of them is wrong, not reworded. */
  readonly given: ReadonlySet<string>;
  private readonly pairings: Pairing[] = [];
  private readonly found = new Map<Pairing, Map<TreeNode, TreeNode>>();
  private latest: Pairing | undefined;

  constructor(
    readonly pass: ComparedRun,
    readonly fail: ComparedRun,
    passed: Receipt,
  ) {
    const inputs = spansOf(passed.steps).flatMap(({ step: { command, subject, events } }) => {
      if (!command || events.start >= pass.step.events.end) return [];
      if (command.type === "choose") return textsIn(command.payload.option);
      if (command.type === "typeText") return textsIn({ ...command.payload, target: undefined });
      return /option|radio|menuitem/.test(subject?.role ?? "") ? (subject?.label ?? []) : [];
    });
    this.given = new Set(inputs.flatMap(wordsOf));
  }

  compare(before: Mirror, after: Mirror): Pairing {
    const known = this.pairings.find((each) => each.before === before && each.after === after);
    this.latest = known ?? new Pairing(before, after);
    if (!known) this.pairings.push(this.latest);
    return this.latest;
  }

  /** How the two runs' interfaces differ, at the point where the repair was found or else at the end of the step. */
  changes(): string[] {
    const [found] = this.found;
    const pairing = this.latest ?? this.compare(this.pass.at(this.pass.span.end), this.fail.at(this.fail.span.end));
    return found ? differencesIn(...found) : differencesIn(pairing, new Map());
  }

  /** Finds the element that `old` has become, and a target for it. `target` is what selected `old`. */
  retarget(pairing: Pairing, old: TreeNode, target: Target, command?: Command): Repair | NoRepair {
    if (old.cssOnly) {
      return noRepair(
        "notComparable",
        `Only css reaches ${printTarget(target)}, and a receipt doesn't hold the markup.`,
      );
    }
    const successor = successorOf(pairing, old, this.given);
    const { after } = pairing;
    if (!("node" in successor)) {
      const { rivals, ...refused } = successor;
      const choices = rivals?.slice(0, 5).map((node) => printTarget(smallestTarget(after, node, command)));
      return { ...refused, ...(choices && { choices }) };
    }
    const { node } = successor;
    this.found.set(pairing, new Map(this.found.get(pairing)).set(old, node));
    const shape = shapeOf(target);
    const selects = (candidate: Target): boolean => {
      const matches = command ? findSubjects(after, candidate, command) : findAll(after, candidate);
      return (
        matches.includes(node) && matches.length <= Math.max(1, command ? 1 : findAll(pairing.before, target).length)
      );
    };
    // The repair changes the user's own target as little as it can, and keeps every check of the element's state.
    const own = this.renamed(target, old, node);
    const smallest = shapeOf(smallestTarget(after, node, command));
    const states = command ? [] : shape.checks.filter((check) => !namesElement(check));
    const fresh = targetOf({ ...smallest, container: shape.container, checks: [...smallest.checks, ...states] });
    const repaired = [own, fresh].find(
      (candidate) => selects(candidate) && !printTarget(candidate).includes(SECRET_MASK),
    );
    if (!repaired)
      return noRepair("behaviourChanged", `${describe(node)} is there, but not as ${printTarget(target)} asks.`);
    if (repaired === own || smallest.ordinal === undefined) return { ...successor, target: repaired };
    const reasons = [...successor.reasons, "Only its position tells it from others, so give it a name of its own."];
    return { ...successor, target: repaired, reasons, confidence: successor.confidence === "high" ? "medium" : "low" };
  }

  /** A target or predicate with the new name wherever it had exactly the old one. */
  renamed<Whole>(whole: Whole, old: TreeNode, { label }: TreeNode): Whole {
    const from = fold(old.label ?? "");
    return rewrite(whole, (part) =>
      label && part["kind"] === "label" && textsIn(part).some((text) => fold(text) === from)
        ? exact("label", label)
        : undefined,
    );
  }
}
