// The rules for what is inside a step: texts, targets, predicates and commands.
import type { NodeAction } from "../../protocol/node.ts";
import { stateTraits } from "../../protocol/traits.ts";
import { didYouMean } from "../error.ts";
import { sideChecks } from "../forms.ts";
import type { Assertion, Check, Command, Match, Predicate, Target, Text } from "../model.ts";
import { isKey, modifierKeys, namedKeys } from "../names.ts";
import { printString } from "../print/target.ts";
import type { Refs, Survey, TargetFacts, TextFacts } from "./survey.ts";

type Place = "element" | "container";

const version3Checks: Record<Place, readonly Check["kind"][]> = {
  element: ["label", "identifier", "value", "hint", "traits", "actions", "rotors", "customContent", "exclude"],
  container: ["type", "identifier", "semantic", "rowCount", "columnCount", "modalBoundary", "scrollable", "actions"],
};

const newCommands: readonly Command["type"][] = ["hover", "reveal", "choose", "press", "upload", "open"];
const newTraits: readonly string[] = stateTraits;

export class NodeRules {
  readonly #survey: Survey;
  readonly #refs: Refs;

  constructor(survey: Survey, refs: Refs) {
    this.#survey = survey;
    this.#refs = refs;
  }

  text(text: Text): TextFacts {
    if (typeof text !== "string" && "ref" in text) return this.#survey.resolve(text.ref, this.#refs.texts, "text");
    if (typeof text !== "string") this.#survey.extend("A secret");
    const plain = typeof text === "string" ? text : text.secret;
    this.#survey.string(plain);
    return { empty: plain === "" };
  }

  #filled(text: Text, what: string, hint = "Give it some text."): void {
    if (!this.text(text).empty) return;
    const through = typeof text !== "string" && "ref" in text ? `, through "${text.ref}"` : "";
    this.#survey.refuse("empty_text", `Empty text reaches ${what}${through}.`, hint);
  }

  /** Version 3 takes an exact empty text outside checks. */
  #match(match: Match | undefined, mayBeEmpty: boolean): void {
    if (!match || match.mode === "isEmpty") return;
    if (match.mode === "exactly") this.#survey.extend("exactly");
    if (mayBeEmpty && match.mode === "exact") this.text(match.value);
    else this.#filled(match.value, "a check", "To match an empty property, use isEmpty(), as in value(isEmpty()).");
  }

  #action(action: NodeAction): void {
    if (typeof action !== "string") this.#survey.nonBlank(action.custom, "A custom action's name");
  }

  #check(check: Check, mayBeEmpty = false): void {
    this.#survey.addParts("values" in check ? 1 + check.values.length : 1);
    switch (check.kind) {
      case "label":
      case "identifier":
      case "value":
      case "hint":
        return this.#match(check.match, mayBeEmpty);
      case "semantic":
        return this.#match(check.semantic.match, false);
      case "traits":
        for (const trait of check.values) if (newTraits.includes(trait)) this.#survey.extend(`The trait "${trait}"`);
        return;
      case "actions":
        return check.values.forEach((action) => this.#action(action));
      case "rotors":
        return check.values.forEach((match) => this.#match(match, mayBeEmpty));
      case "customContent":
        if (Object.keys(check.match).length === 0) {
          this.#survey.refuse("invalid_shape", "customContent checks nothing.", "Give a label, value or isImportant.");
        }
        this.#match(check.match.label, mayBeEmpty);
        return this.#match(check.match.value, mayBeEmpty);
      case "exclude":
        this.#placed(check.check, "element");
        return this.#check(check.check, mayBeEmpty);
      case "having":
        this.target(check.target);
    }
  }

  /** A container's own label and value have one spelling, and every other place has the other. */
  #placed({ kind }: Check, place: Place): void {
    if (place === "container" ? kind === "label" || kind === "value" : kind === "semantic") {
      const hint = `A container's own label and value are "semantic" checks, and nothing else is.`;
      this.#survey.refuse("invalid_shape", `A "${kind}" check can't stand here.`, hint);
    }
    if (!version3Checks[place].includes(kind)) this.#survey.extend(`A "${kind}" check of this ${place}`);
  }

  #checks(checks: readonly Check[], place: Place): void {
    for (const check of checks) {
      this.#placed(check, place);
      this.#check(check);
    }
  }

  target(target: Target): TargetFacts {
    const survey = this.#survey;
    if ("ref" in target) {
      const facts = survey.resolve(target.ref, this.#refs.targets, "target");
      survey.addParts(facts.parts);
      return facts;
    }
    const before = survey.parts;
    if ("checks" in target) this.#checks(target.checks, "element");
    else if ("container" in target) this.#checks(target.container.checks, "container");
    else this.#scope(target.within);
    const endsInContainer = "target" in target ? this.target(target.target).endsInContainer : "container" in target;
    return { endsInContainer, parts: survey.parts - before };
  }

  #scope(scope: Target): void {
    if ("container" in scope && !("target" in scope) && scope.ordinal === undefined) {
      this.#survey.refuse("invalid_shape", `"within" holds a plain container.`, "Write it as { container, target }.");
    }
    this.#survey.extend(`"within"`);
    this.target(scope);
  }

  #element(target: Target | undefined, user: string): void {
    if (!target || !this.target(target).endsInContainer) return;
    const hint = "Use element(...) with the same checks, or name something inside it: within(container(...), target).";
    this.#survey.refuse("container_target", `${user} needs an element, and this target ends in a container.`, hint);
  }

  #assertion(assertion: Assertion): void {
    if (assertion.type !== "updated") return void this.target(assertion.target);
    const { property } = assertion;
    this.#element(assertion.target, "updated");
    if (property === "label" || property === "checks") this.#survey.extend(`An update of "${property}"`);
    const checks = [...(sideChecks(assertion, "before") ?? []), ...(sideChecks(assertion, "after") ?? [])];
    if (property === "checks") this.#checks(checks, "element");
    else for (const check of checks) this.#check(check, true);
  }

  predicate(predicate: Predicate, timeout?: number): void {
    const { type } = predicate;
    this.#survey.addParts(1);
    if (!["exists", "missing", "notification", "changed"].includes(type)) this.#survey.extend(`"${type}"`);
    switch (type) {
      case "notification":
        if (predicate.priority) this.#survey.extend("A notification's priority");
        this.#match(predicate.text, true);
        return this.#checks(predicate.element?.checks ?? [], "element");
      case "changed":
        if (predicate.scope === "screen") return this.#match(predicate.match, true);
        return predicate.assertions.forEach((assertion) => this.#assertion(assertion));
      case "all":
      case "inOrder":
        return predicate.predicates.forEach((inner) => this.predicate(inner, timeout));
      case "never":
        if (timeout !== undefined && (predicate.for ?? 0) > timeout) {
          const reason = `never watches for ${predicate.for} s, but its step times out after ${timeout} s.`;
          this.#survey.refuse("out_of_range", reason, "Give the step a longer timeout, or watch for less.");
        }
        return this.predicate(predicate.predicate, timeout);
      default:
        this.target(predicate.target);
    }
  }

  #key(chord: string): void {
    // A plus is a separator only when something comes before it, so "Shift++" is Shift and plus.
    const keys = chord.split(/(?<=(?:^|\+)[^+]+)\+/u);
    const last = keys.pop() ?? "";
    const modifier = keys.find((key) => !modifierKeys.includes(key));
    if (modifier === undefined && isKey(last)) return;
    const spelling = 'Keys are spelled "Enter", "a" or "Shift+Tab". To enter text, use typeText.';
    const hint = didYouMean(modifier ?? last, modifier === undefined ? namedKeys : modifierKeys, spelling);
    const reason = `${printString((modifier ?? last).slice(0, 64))} is not a ${modifier === undefined ? "key" : "modifier key"}.`;
    this.#survey.refuse("unknown_name", reason, hint);
  }

  #liveOnly(what: string, hint: string): never {
    this.#survey.refuse("live_only", `${what} is for a live session, and can't be part of a plan.`, hint);
  }

  command(command: Command): void {
    const { type } = command;
    if (newCommands.includes(type)) this.#survey.extend(`"${type}"`);
    if (type === "getPasteboard") this.#liveOnly(type, "Paste into a field, and check its value.");
    if (type === "scroll" || type === "scrollToEdge")
      this.#liveOnly(type, "Actions scroll to their target: see reveal.");
    if (!("payload" in command)) return;
    if ("target" in command.payload) this.#element(command.payload.target, type);
    if ("element" in command.payload) this.#element(command.payload.element, type);
    switch (type) {
      case "performCustomAction":
        return this.#survey.nonBlank(command.payload.actionName, "A custom action's name");
      case "rotor":
        if (typeof command.payload.rotor === "number") this.#liveOnly("A rotor's index", "Name the rotor.");
        return this.#survey.nonBlank(command.payload.rotor, "A rotor's name");
      case "typeText": {
        const text = "text" in command.payload ? command.payload.text : { ref: command.payload.text_ref };
        if (command.payload.mode === "replace") return void this.text(text);
        return this.#filled(text, "typeText", 'To clear a field, use typeText("", { into, replace: true }).');
      }
      case "setPasteboard":
        if (typeof command.payload.text !== "string") this.#survey.extend("A ref or secret on the pasteboard");
        return this.#filled(command.payload.text, type);
      case "swipe":
      case "drag": {
        const { duration, ...intent } = command.payload;
        if (duration !== undefined) this.#liveOnly(`The duration of a ${type}`, "Leave it out.");
        for (const stroke of Object.values(intent) as { element?: Target }[]) this.#element(stroke.element, type);
        if (!("elementToElement" in intent)) return;
        this.#survey.extend("A drag onto an element");
        return this.#element(intent.elementToElement.end, type);
      }
      case "choose":
        return this.#match(command.payload.option, false);
      case "press":
        this.#survey.string(command.payload.key);
        return this.#key(command.payload.key);
      case "upload":
        return command.payload.files.forEach((file) => this.#filled(file, type));
      case "open":
        return this.#filled(command.payload.url, type);
    }
  }
}
