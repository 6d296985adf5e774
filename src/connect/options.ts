export interface ConnectOptions {
  /** Default: `BUTTONHEIST_TOKEN`, a named target's own, or that of a session on this machine. */
  readonly token?: string;
  /** Milliseconds. Default: `BUTTONHEIST_CONNECTION_TIMEOUT`, or 30 s. */
  readonly timeout?: number;
  /** Shows the browser that a page's URL opens. */
  readonly headed?: boolean;
  /** Gives up connecting. */
  readonly signal?: AbortSignal;
}
