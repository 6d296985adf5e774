// Nearly every test leaves its blank first page at once, and starting an agent there takes longer than the rest of
// attaching. So that agent is started only if the test or a step does something with the page.
import type { Frame } from "playwright-core";

/**
 * The methods by which a test can put script in a page, or get a handle to do so. Those of `Page` call these.
 * Script that comes by another way, such as a DevTools session, is treated as if it had run before attaching.
 */
const ENTRIES = [
  "setContent",
  "addScriptTag",
  "evaluate",
  "evaluateHandle",
  "waitForFunction",
  "waitForSelector",
  "$",
  "$$",
  "$eval",
  "$$eval",
] as const;

/** Whether this is an empty page in which scripts can run. It is sent to the page as source. */
export function isBlank(): boolean {
  const target = new EventTarget();
  target.addEventListener("test", (event) => event.preventDefault());
  const runsScript = !target.dispatchEvent(new Event("test", { cancelable: true }));
  return runsScript && location.href === "about:blank" && !window.opener && document.querySelectorAll("*").length <= 3;
}

/** Makes each call that could run script in `frame` wait for `prepare`. The result undoes that. */
export function beforeScript(frame: Frame, prepare: () => Promise<void>): () => void {
  // A method that the test or another tool has already replaced is left as it is.
  const names = ENTRIES.filter((name) => !Object.hasOwn(frame, name));
  for (const name of names) {
    const method = Reflect.get(frame, name) as (...args: unknown[]) => Promise<unknown>;
    const value = async (...args: unknown[]): Promise<unknown> => {
      await prepare();
      return method.apply(frame, args);
    };
    Object.defineProperty(frame, name, { value, configurable: true, writable: true });
  }
  return () => names.splice(0).forEach((name) => Reflect.deleteProperty(frame, name));
}
