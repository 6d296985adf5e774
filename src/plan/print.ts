// Everything prints as the source that a person would have typed.
export { printHeist, printStep, printStepHead } from "./print/heist.ts";
export { escapeChar, printString, SECRET_MASK } from "./print/syntax.ts";
export { printCommand } from "./vocabulary/commands.ts";
export { printMatch } from "./vocabulary/matchers.ts";
export { printAssertion, printExpected, printPredicate } from "./vocabulary/predicates.ts";
export { printCheck, printTarget } from "./vocabulary/targets.ts";
export { printText } from "./vocabulary/text.ts";
