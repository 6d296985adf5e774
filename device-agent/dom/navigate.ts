// Actions that move the page through its history, for an agent with no driver to do that for it.
import { clock } from "../../src/clock/real.ts";
import type { Input } from "../../src/protocol/input.ts";
import type { AppError } from "../../src/protocol/messages.ts";
import { Hooks } from "../core/hooks.ts";
import type { Actor, RequestContext } from "../core/platform.ts";
import { describeUrl } from "../core/work/network.ts";

/** jsdom and happy-dom move through their history on a timer with no delay, so this is ample. */
const POPSTATE_MS = 500;

export const HISTORY_KINDS = ["back", "forward"] as const;
export const LOADING_KINDS = ["open", "reload"] as const;

/** Reports a top-level document that came with a server's error, or is Chromium's page for a failed load. */
export function documentError(window: Window): AppError | undefined {
  if (window.parent !== window) return undefined;
  const [entry] = window.performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const status = entry?.responseStatus ?? 0;
  if (!entry || (status < 500 && window.location.protocol !== "chrome-error:")) return undefined;
  return { source: "document", message: `${describeUrl(entry.name)}: ${status || "it failed to load"}` };
}

/** Whether the history is known to have no entry that way. The Navigation API lists only the page's own origin. */
function isAtEnd(window: Window, way: "back" | "forward"): boolean {
  const { navigation } = window as { navigation?: { canGoBack: boolean; canGoForward: boolean } };
  if (!navigation) return window.history.length <= 1;
  return way === "back" ? !navigation.canGoBack && !window.document.referrer : !navigation.canGoForward;
}

async function traverse(
  window: Window,
  way: "back" | "forward",
  emulated: boolean,
  context: RequestContext,
): Promise<void> {
  const noEntry = new Error(`There is no page to go ${way} to.`);
  if (isAtEnd(window, way)) throw noEntry;
  context.begin();
  if (!emulated) return window.history[way]();
  const hooks = new Hooks();
  await new Promise((resolve, reject) => {
    hooks.listen(window, "popstate", resolve);
    hooks.onUndo(clock.after(POPSTATE_MS, () => reject(noEntry)));
    window.history[way]();
  }).finally(() => hooks.undo());
}

function load(window: Window, input: Input, context: RequestContext): void {
  const url = input.kind === "open" ? new URL(input.url, window.location.href) : undefined;
  // A `javascript:` URL would be code, and the agent runs none that it is sent.
  if (url && !/^https?:$/.test(url.protocol)) throw new Error(`open takes an http or https URL, not ${url.protocol}`);
  context.begin();
  if (url) window.location.assign(url);
  else window.location.reload();
}

/** Adds the navigating actions to an actor. The platform's capabilities say which of them may be asked for. */
export function withNavigation(window: Window, emulated: boolean, actor: Actor): Actor {
  return {
    ...actor,
    async act(request, context) {
      const { input } = request;
      if (input.kind === "back" || input.kind === "forward") await traverse(window, input.kind, emulated, context);
      else if (input.kind === "open" || input.kind === "reload") load(window, input, context);
      else return actor.act(request, context);
      return { type: "acted" };
    },
  };
}
