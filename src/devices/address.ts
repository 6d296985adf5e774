/** A device that was discovered, with the address at which to connect to it. */
export interface Found {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  readonly platform: string;
  readonly address: string;
  /** Set when the app runs on another machine. Such a device is never chosen unasked. */
  readonly remote?: string;
  /** Set when it belongs to another project. */
  readonly project?: string;
}

/** What is needed to connect to a device, besides its address. */
export interface Dialling {
  readonly token: string | undefined;
  readonly timeoutMs: number;
  readonly driverId: string;
  readonly headed: boolean;
  readonly signal: AbortSignal | undefined;
}
