// Where each step was written. A site is a hidden property, so it stays out of JSON and of
// comparisons, and it survives when a runner loads two copies of this package.
import type { Position } from "./error.ts";

/** A stack from a builder call, or a way to find a place in source text. */
export type Site = Error | (() => Position);

const SITE = Symbol.for("button-heist.site");

export function rawSiteOf(step: object): Site | undefined {
  return (step as { [SITE]?: Site })[SITE];
}

export function withSite<Node extends object>(step: Node, site: Site | undefined): Node {
  return site ? Object.defineProperty(step, SITE, { value: site }) : step;
}

/** A stack that starts at the caller of `builder`. The engine formats it only when it is read. */
export function captureSite(builder: (...args: never[]) => unknown, frames = Error.stackTraceLimit): Error {
  const site = Object.create(Error.prototype) as Error;
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = frames;
  Error.captureStackTrace?.(site, builder);
  Error.stackTraceLimit = stackTraceLimit;
  return site;
}

/** The line and column of a step that was parsed from source text. */
export function positionOf(step: object): Position | undefined {
  const site = rawSiteOf(step);
  return typeof site === "function" ? site() : undefined;
}

/** An error whose first frame is the line that wrote the step. Plans read from JSON have none. */
export function siteOf(step: object): Error | undefined {
  const site = rawSiteOf(step);
  if (typeof site !== "function") return site;
  const { file = "<source>", line, column } = site();
  return Object.assign(new Error(), { stack: `Error\n    at ${file}:${line}:${column}` });
}
