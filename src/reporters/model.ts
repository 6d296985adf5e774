// What reports are made from. A receipt holds a whole tree and history, so each is condensed to a
// `RunView` where it was made; only that crosses to the runner's main process or into a shard's blob.
import type { Change, FailureKind, SourceLocation, StepReceipt } from "../runtime/receipt.ts";

export const REPORT_VERSION = 1;

export type LineKind =
  | Change["kind"]
  | "downloaded"
  | "announced"
  | "focus"
  | "keys"
  | "finding"
  | "warning"
  | "failure"
  | "help";

export interface Line {
  readonly tone: LineKind;
  /** A sign or a word or two. */
  readonly lead: string;
  /** One line, with nothing in it that a terminal would act on. */
  readonly text: string;
}

export interface StepText {
  readonly status: StepReceipt["status"];
  readonly title: string;
  /** The few words beside the title: the failure's kind, the branch taken, or a change of screen. */
  readonly note: string;
  readonly lines: readonly Line[];
  readonly steps: readonly StepText[];
}

/** What starts a line of a tree. The `subject` was acted on, and a `gap` stands for elements left out. */
export const MARKS = { added: "+", removed: "-", updated: "~", moved: "↕", subject: ">", gap: ".", none: " " } as const;

export type TreeMark = keyof typeof MARKS;

/** A line for each element: its mark, a space for each level, and its description. As text, it takes little memory. */
export type TreeText = string;

/** Something that happened, in milliseconds from the start of its step. */
export type TimelineEntry = readonly [
  atMs: number,
  kind: "action" | "change" | "announced" | "settled" | "trouble",
  text: string,
];

export interface StepView extends StepText {
  readonly expected?: string;
  readonly location?: SourceLocation;
  readonly startMs: number;
  readonly durationMs: number;
  /** How many elements came, went and changed, unnamed structure aside. */
  readonly counts: Readonly<Record<Change["kind"], number>>;
  readonly moments: readonly TimelineEntry[];
  /** The parts of the tree around the change. With no change there is only `after`. */
  readonly before?: TreeText;
  readonly after?: TreeText;
  /** A PNG in base64. */
  readonly screenshot?: string;
  readonly steps: readonly StepView[];
}

export interface RunView {
  readonly name?: string;
  readonly status: "passed" | "failed";
  readonly failure?: { readonly kind: FailureKind; readonly source: string; readonly location?: SourceLocation };
  /** The test asked for it to fail, with `.not.toFulfill`. */
  readonly excused?: true;
  readonly durationMs: number;
  /** Each element that had focus, in order. */
  readonly focusPath: readonly string[];
  readonly steps: readonly StepView[];
  /** The screen after a failure: a PNG in base64. */
  readonly screenshot?: string;
}

/** A receipt file that no longer says, or never said, what the app does. */
export interface FileChange {
  /** From the test file's folder. */
  readonly path: string;
  readonly state: "differs" | "missing" | "updated" | "written";
  /** Lines that start with `-`, `+` or a space. */
  readonly diff: readonly string[];
  /** If only volatile text differs: the patterns, as source, that would mask it. */
  readonly masks?: readonly string[];
}

/** All that one try of a test produced. */
export interface Attempt {
  readonly runs: readonly RunView[];
  readonly changes: readonly FileChange[];
  /** What failed besides a heist: our matchers, and runs that nothing awaited. */
  readonly problems: readonly string[];
}

export const NO_EVIDENCE: Attempt = { runs: [], changes: [], problems: [] };

export interface TestReport {
  /** Absolute in a reporter, and from the project's root in a `Report`. */
  readonly file: string;
  readonly line?: number;
  /** A `Report` names projects only when it has several. */
  readonly project?: string;
  /** Its groups' titles, then its own. */
  readonly titles: readonly string[];
  readonly status: "passed" | "failed" | "flaky";
  readonly durationMs: number;
  /** The last one decided the status. */
  readonly attempts: readonly Attempt[];
}

export interface Report {
  readonly version: typeof REPORT_VERSION;
  /** The absolute folder that `file`s are relative to. */
  readonly root: string;
  /** The tests that ran a heist. */
  readonly tests: readonly TestReport[];
  /** Failed tests that ran none, and errors outside tests. */
  readonly otherFailures: number;
}
