// The tables of the language's words, from their definitions in the vocabulary.
import { knownRoles } from "../../src/plan/roles.ts";
import type { ActionWord } from "../../src/plan/vocabulary/action-word.ts";
import { containerTypes } from "../../src/plan/vocabulary/checks.ts";
import { actions } from "../../src/plan/vocabulary/commands.ts";
import { type Described, spell } from "../../src/plan/vocabulary/help.ts";
import { matchers } from "../../src/plan/vocabulary/matchers.ts";
import { changePredicates } from "../../src/plan/vocabulary/predicates.ts";
import { statePredicates } from "../../src/plan/vocabulary/states.ts";
import { checks } from "../../src/plan/vocabulary/targets.ts";
import { actionNames } from "../../src/protocol/node.ts";
import { traitNames } from "../../src/protocol/traits.ts";
import { code, codeList, table } from "./markdown.ts";

function wordTable(head: readonly string[], words: readonly Described[]): string {
  const rows = words.filter(({ help }) => help !== "").map((word) => [code(spell(word)), word.help]);
  return table(head, rows);
}

function actionsLintedAs(group: ActionWord<unknown>["lint"]): string {
  return codeList(actions.flatMap(({ name, lint }) => (lint === group ? (name ?? []) : [])));
}

const gestures = actions.filter(({ lint }) => lint === "gesture");
const otherActions = actions.filter(({ lint }) => lint !== "gesture");
const ariaRoles = knownRoles.filter((role) => !role.startsWith("doc-"));

export const languageTables = {
  text: wordTable(["Text", "Matches"], matchers),
  checks: wordTable(["Check", "The element"], checks),
  states: wordTable(["Predicate", "Holds when"], statePredicates),
  changes: wordTable(["Predicate", "Holds when"], changePredicates),
  actions: wordTable(["Action", "Use it to"], otherActions),
  gestures: wordTable(["Gesture", "Use it to"], gestures),
  names: table(
    ["Check", "Takes"],
    [
      ["`role`", `${codeList(ariaRoles)}, and the \`doc-\` roles of DPUB-ARIA`],
      ["`traits`", codeList(traitNames)],
      ["`actions`", `${codeList(actionNames)}, and \`{ custom: "Flag" }\` for a custom action`],
      ["`containerType`", codeList(containerTypes)],
    ],
  ),
  lint: table(
    ["Finding", "`composition_quality` (the default)", "`strict_test`"],
    [
      [`No expectation on ${actionsLintedAs("semantic")}`, "warning", "error"],
      [`No expectation on ${actionsLintedAs("ambient")}`, "warning", "warning"],
      ["`typeText` with no `into`", "warning", "error"],
      [`A gesture: ${actionsLintedAs("gesture")}`, "", "error"],
      ["A `css` check", "warning", "warning"],
      ["An empty branch of `when` or `else`", "error", "error"],
    ],
  ),
};
