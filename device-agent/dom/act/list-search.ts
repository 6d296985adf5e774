import type { RequestContext } from "../../core/platform.ts";

/** One search through one list whose rows are not all rendered. */
export interface ListSearch {
  /** Whether the search has made the list render rows that it didn't have at first. */
  readonly showedNewRows: boolean;
  /** Whether a part of the list could not be seen, so that the search proves no absence. */
  readonly incomplete: boolean;
  /** Shows the next rows, and returns those that are new. It returns undefined when the search is over. */
  next(context: RequestContext): Promise<Element[] | undefined>;
  /** Scrolls the list back, and waits for it to render the rows that it had there. */
  restore(): Promise<void> | void;
}
