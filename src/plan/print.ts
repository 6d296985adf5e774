// Everything prints as the source that a person would have typed.
export { printCommand } from "./print/command.ts";
export { printHeist, printStep, printStepHead } from "./print/heist.ts";
export { printAssertion, printExpected, printPredicate } from "./print/predicate.ts";
export {
  escapeChar,
  printCheck,
  printMatch,
  printString,
  printTarget,
  printText,
  SECRET_MASK,
} from "./print/target.ts";
