export type Confidence = "high" | "medium" | "low";

export interface Suggestion {
  /** The target or predicate as it was written, and as it should be. */
  readonly from: string;
  readonly to: string;
  readonly confidence: Confidence;
  readonly reasons: readonly string[];
}

export type NoRepairKind =
  | "removed"
  | "notTheSame"
  | "undecidable"
  | "outOfReach"
  | "otherScreen"
  | "behaviourChanged"
  | "notComparable";

export interface NoRepair {
  readonly kind: NoRepairKind;
  readonly reason: string;
  /** For `undecidable`: a target for each element that it could be. */
  readonly choices?: readonly string[];
}

export const noRepair = (kind: NoRepairKind, reason: string): NoRepair => ({ kind, reason });

export interface Diagnosis {
  /** The step that failed, and how. */
  readonly step: { readonly path: string; readonly source: string; readonly failure: string };
  /** How the interface differs between the two runs at that step, for a person. */
  readonly changes: readonly string[];
  /** One for each target or predicate to change. Empty with a refusal. */
  readonly suggestions: readonly Suggestion[];
  /** The whole step with the suggestions made, and its parameters filled in. */
  readonly repaired?: string;
  readonly refusal?: NoRepair;
  /** The files that were compared, if it was given paths. */
  readonly files?: { readonly lastPass: string; readonly newFail: string };
  /** Files in the folders that were passed over, with why. */
  readonly skipped?: readonly string[];
}
