import type { Check, ContainerType, Content, Match } from "../plan/model.ts";
import type { NodeAction, Semantics } from "../protocol/node.ts";
import { fold, textTest, withoutStar } from "./text.ts";

export type Test<Node> = (node: Node) => boolean;

/** The checks that depend on other nodes, and so need a mirror. */
export type RelationCheck = Extract<Check, { kind: "having" | "modalBoundary" | "scrollable" }>;

const containerTypes: Readonly<Record<string, ContainerType>> = {
  list: "list",
  listbox: "list",
  tree: "list",
  feed: "list",
  table: "dataTable",
  grid: "dataTable",
  treegrid: "dataTable",
  banner: "landmark",
  complementary: "landmark",
  contentinfo: "landmark",
  form: "landmark",
  main: "landmark",
  navigation: "landmark",
  region: "landmark",
  search: "landmark",
  tablist: "tabBar",
  series: "series",
};

function containerTypeOf(node: Semantics): ContainerType {
  return containerTypes[node.role] ?? (node.role === "generic" && !node.label ? "none" : "semanticGroup");
}

export function hasAction(node: Semantics, action: NodeAction): boolean {
  if (typeof action === "string") return node.actions?.includes(action) ?? false;
  return node.actions?.some((own) => typeof own === "object" && fold(own.custom) === fold(action.custom)) ?? false;
}

const fieldRoles = new Set([
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "spinbutton",
  "slider",
  "checkbox",
  "switch",
  "radio",
  "radiogroup",
]);

function isFormField({ role, traits }: Semantics): boolean {
  return fieldRoles.has(role) || (traits?.some((trait) => trait === "textEntry" || trait === "required") ?? false);
}

/** The folded name by which a person knows an element. A field's required star is no part of it. */
export function nameOf(node: Semantics): string {
  const name = fold(node.label ?? "");
  return isFormField(node) ? withoutStar(name) : name;
}

function labelTest(match: Match): Test<Semantics> {
  const test = textTest(match);
  if (match.mode !== "exact") return (node) => test(node.label);
  return (node) => test(node.label) || (!!node.label?.includes("*") && test(nameOf(node)));
}

function contentTest({ label, value, isImportant }: Content): Test<Semantics> {
  const [labelIs, valueIs] = [label && textTest(label), value && textTest(value)];
  return (node) =>
    node.customContent?.some(
      (entry) =>
        (labelIs?.(entry.label) ?? true) &&
        (valueIs?.(entry.value) ?? true) &&
        (isImportant ?? entry.isImportant) === entry.isImportant,
    ) ?? false;
}

export function isRelation(check: Check): boolean {
  return check.kind === "exclude" ? isRelation(check.check) : check.kind === "having" || check.kind === "modalBoundary";
}

/** Compiles checks into one test. Without `relate`, a check that needs the tree is taken as met. */
export function checksTest<Node extends Semantics>(
  checks: readonly Check[],
  relate?: (check: RelationCheck) => Test<Node>,
): Test<Node> {
  const compile = (check: Check): Test<Node> => {
    switch (check.kind) {
      case "label":
        return labelTest(check.match);
      case "identifier":
      case "value":
      case "hint":
      case "url":
      case "placeholder": {
        const test = textTest(check.match);
        return (node) => test(node[check.kind]);
      }
      case "semantic":
        return compile(check.semantic);
      case "role":
        return (node) => node.role === check.value;
      case "traits":
        return (node) => check.values.every((trait) => node.traits?.includes(trait));
      case "actions":
        return (node) => check.values.every((action) => hasAction(node, action));
      case "rotors": {
        const tests = check.values.map(textTest);
        return (node) => tests.every((test) => node.rotors?.some(test));
      }
      case "customContent":
        return contentTest(check.match);
      case "level":
        return (node) => node.level === check.value;
      case "css":
        return (node) => node.selectors?.includes(check.selector) ?? false;
      case "type":
        return (node) => containerTypeOf(node) === check.type;
      case "rowCount":
      case "columnCount":
        return (node) => node[check.kind] === check.value;
      case "scrollable":
        return (node) => (node.scrollable ?? false) === check.value;
      case "exclude": {
        const test = compile(check.check);
        return (node) => !test(node);
      }
      case "having":
      case "modalBoundary":
        return relate?.(check) ?? (() => true);
    }
  };
  const tests = checks.filter((check) => relate || !isRelation(check)).map(compile);
  return (node) => tests.every((test) => test(node));
}
