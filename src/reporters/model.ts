// What reports are made from. A receipt holds a whole tree and history, so each is condensed to a
// `RunView` where it was made; only that crosses to the runner's main process or into a shard's blob.
import type { Change, FailureKind, Settling, SourceLocation, StepReceipt } from "../runtime/receipt.ts";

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
  /** What the line starts with: a sign such as `+`, or a word or two. */
  readonly lead: string;
  /** One line, with nothing in it that a terminal would act on. */
  readonly text: string;
  /** For a count of changes, if they were asked for: the lines that it stands for. */
  readonly counted?: readonly Line[];
}

/** A step as every format words it. */
export interface StepText {
  readonly status: StepReceipt["status"];
  readonly title: string;
  /** The few words beside the title: the failure's kind, the branch taken, or a change of screen. */
  readonly note: string;
  readonly lines: readonly Line[];
  readonly steps: readonly StepText[];
}

/**
 * The sign that starts a line of a tree. The `subject` was acted on, a `gap` stands for elements left out,
 * and a `neighbour` stands next to where an element was, or will be.
 */
export const MARKS = {
  added: "+",
  removed: "-",
  updated: "~",
  moved: "↕",
  subject: ">",
  nearMiss: "?",
  neighbour: "@",
  gap: ".",
  none: " ",
} as const;

export type TreeMark = keyof typeof MARKS;

/** A line for each element: its mark, a space for each level, and its description. As text, it takes little memory. */
export type TreeText = string;

/** Ends the line that a tree opens on, if it is long enough to scroll. */
export const CENTRE = "\t";

/** Something that happened, in milliseconds from the start of its step. */
export type TimelineEntry = readonly [
  atMs: number,
  kind: "action" | "change" | "announced" | "settled" | "trouble",
  text: string,
];

export interface StepView extends StepText {
  readonly expected?: string;
  readonly location?: SourceLocation;
  /** These count the app's time, which includes the idle time that was skipped. */
  readonly startMs: number;
  readonly durationMs: number;
  /** What the step waited for, skipped and left for later. */
  readonly settling?: Settling;
  /** Failed requests, logged errors, and errors that weren't the step's own. */
  readonly diagnostics?: readonly string[];
  /** How many elements came, went, changed and moved, unnamed structure aside. */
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
  readonly intended?: true;
  readonly durationMs: number;
  /** Each element that had focus, in order. */
  readonly focusPath: readonly string[];
  readonly steps: readonly StepView[];
  /** The screen after a failure: a PNG in base64. */
  readonly screenshot?: string;
}

/** A receipt file that was written, or that doesn't say what the app did. */
export interface FileChange {
  /** From the test file's folder. */
  readonly path: string;
  readonly state: "differs" | "missing" | "updated" | "written";
  /** Lines that start with `-`, `+` or a space. */
  readonly diff: readonly string[];
  /** If only volatile text differs: the patterns, as source, that would mask it. */
  readonly masks?: readonly string[];
}

/** A screen that didn't match its stored image. The pictures are PNGs in base64. */
export interface ScreenChange {
  readonly path: string;
  readonly expected?: string;
  readonly actual?: string;
  readonly diff?: string;
}

/** An error that the runner reported. */
export interface RunnerError {
  /** With secrets masked. Only its first line, if nothing knew the test's secrets. */
  readonly message: string;
  /** The lines of the user's code in its stack, innermost first. */
  readonly locations: readonly SourceLocation[];
  /** What it is the error of, if one of ours: a run, by its index, or a receipt file or a matcher. */
  readonly of?: number | "receiptFile" | "matcher";
}

/** All that one try of a test produced. */
export interface Attempt {
  readonly runs: readonly RunView[];
  readonly changes: readonly FileChange[];
  /** What failed besides a heist: our matchers, and runs that nothing awaited. */
  readonly problems: readonly string[];
  readonly screens?: readonly ScreenChange[];
  readonly errors?: readonly RunnerError[];
}

export const NO_EVIDENCE: Attempt = { runs: [], changes: [], problems: [] };

/** Whether the attempt used Button Heist. */
export function hasEvidence({ runs, changes, problems }: Attempt): boolean {
  return runs.length + changes.length + problems.length > 0;
}

export interface TestReport {
  /** Absolute in a reporter, and from the project's root in a `Report`. */
  readonly file: string;
  readonly line?: number;
  /** A `Report` names projects only when it has several. */
  readonly project?: string;
  /** Its groups' titles, then its own. A group or file that failed outside its tests is listed as a test is. */
  readonly titles: readonly string[];
  readonly status: "passed" | "failed" | "flaky";
  /** It is declared to fail, with `test.fail` or `test.fails`, so failing is how it passes. */
  readonly meantToFail?: true;
  readonly durationMs: number;
  /** The last one decided the status. */
  readonly attempts: readonly Attempt[];
}

export interface Report {
  readonly version: typeof REPORT_VERSION;
  /** The absolute folder that `file`s are relative to. */
  readonly root: string;
  /** The tests that ran a heist, and all that failed. */
  readonly tests: readonly TestReport[];
  /** What failed the run outside any test. */
  readonly errors: readonly RunnerError[];
}
