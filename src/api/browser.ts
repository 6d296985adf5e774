// All of `button-heist` that runs anywhere. It is the whole package under the `browser` condition.
import "../run/interface/read.ts";

export * from "../dsl/index.ts";
export { type Budget, checkBudget, type Overrun } from "../receipts/budget.ts";
export type { Device, ElementData } from "../runtime/device.ts";
export type {
  Candidate,
  Change,
  Failure,
  FailureKind,
  Finding,
  FindingKind,
  FrameStats,
  History,
  HistoryEvent,
  Receipt,
  StepReceipt,
} from "../runtime/receipt.ts";
export type { Semantics, TreeNode } from "../protocol/node.ts";
export { HeistError } from "../run/error.ts";
export { formatReceipt, type FormatOptions } from "../run/format.ts";
export { runHeist, type RunOptions, type StepStart } from "../run/run.ts";
