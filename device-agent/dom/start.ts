import { checkDialOptions, dial, randomName, type DialOptions } from "../core/dial.ts";
import { Hooks } from "../core/hooks.ts";
import { offerInspect } from "./console.ts";
import { onDeparture } from "./departure.ts";
import { handToParent, WebPlatform, type AppWindow } from "./platform.ts";

export type AgentOptions = DialOptions;

export interface RunningAgent {
  /** Disconnects, and takes every hook out of the page. */
  stop(): void;
}

const TAB_KEY = "button-heist.tab";
const RUNNING = Symbol.for("button-heist.running");

/** Stores the tab's name for the next document, or with no `name` takes it out again before the app can see it. */
function passTabName(window: Window, name?: string): string | null {
  try {
    const passed = window.sessionStorage.getItem(TAB_KEY);
    if (name) window.sessionStorage.setItem(TAB_KEY, name);
    else window.sessionStorage.removeItem(TAB_KEY);
    return passed;
  } catch {
    // Storage is blocked or full. The listener then takes the next agent that dials for this tab's.
    return null;
  }
}

/** `Socket` stands in for the page's own WebSocket. */
export function runAgent(options: AgentOptions, Socket?: typeof WebSocket): RunningAgent {
  checkDialOptions(options);
  const page = window as AppWindow & { [RUNNING]?: RunningAgent };
  if (page.frameElement && RUNNING in page.parent) {
    handToParent(page);
    return (page[RUNNING] = { stop() {} });
  }
  page[RUNNING]?.stop();

  const hooks = new Hooks();
  const platform = new WebPlatform(page, { navigates: true });
  const line = { tab: passTabName(page) ?? randomName(), Socket: Socket ?? page.WebSocket };
  let call = dial(platform, options, line);
  offerInspect(page, hooks);
  onDeparture(page, hooks, {
    warn: (next) => call.interrupt(next),
    leave(next) {
      passTabName(page, line.tab);
      call.stop({ type: "leaving", next });
    },
  });
  hooks.listen<PageTransitionEvent>(page, "pageshow", ({ persisted }) => {
    if (!persisted) return;
    passTabName(page);
    call.stop();
    call = dial(platform, options, line);
  });
  hooks.onUndo(() => {
    call.stop();
    platform.stop();
    delete page[RUNNING];
  });
  return (page[RUNNING] = { stop: () => hooks.undo() });
}
