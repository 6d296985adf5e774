/** The props of a native view, after `View` and its kin have folded `aria-*` into them. */
export interface Props {
  readonly [name: string]: unknown;
  readonly accessible?: boolean;
  readonly accessibilityActions?: readonly { readonly name: string; readonly label?: string }[];
  readonly accessibilityHint?: string;
  readonly accessibilityLabel?: string;
  readonly accessibilityLabelledBy?: string | readonly string[];
  readonly accessibilityLiveRegion?: string;
  readonly accessibilityRole?: string;
  readonly accessibilityState?: {
    readonly busy?: boolean;
    readonly checked?: boolean | "mixed";
    readonly disabled?: boolean;
    readonly expanded?: boolean;
    readonly selected?: boolean;
  };
  readonly accessibilityValue?: {
    readonly min?: number;
    readonly max?: number;
    readonly now?: number;
    readonly text?: string;
  };
  readonly "aria-level"?: number | string;
  readonly autoComplete?: string;
  readonly maxLength?: number;
  readonly mostRecentEventCount?: number;
  readonly nativeID?: string;
  readonly placeholder?: string;
  readonly pointerEvents?: string;
  readonly role?: string;
  readonly source?: { readonly uri?: string } | readonly { readonly uri?: string }[];
  readonly testID?: string;
  readonly text?: string;
  readonly textContentType?: string;
}
