// Real input in vitest's browser mode, through the DevTools session that its Playwright provider has for Chromium.
import * as browserMode from "vitest/browser";
import { DevToolsInput, type SendCommand } from "../../devices/devtools-input.ts";
import type { Point } from "../../protocol/input.ts";
import type { InputDriver, RealInput } from "../../protocol/real-input.ts";

/** Tests run in a frame, which vitest scales to fit its page. */
function toPage({ x, y }: Point): Point {
  const box = window.frameElement?.getBoundingClientRect();
  const scale = box ? box.width / window.innerWidth : 1;
  return { x: (box?.x ?? 0) + x * scale, y: (box?.y ?? 0) + y * scale };
}

async function allowClipboard(command: SendCommand): Promise<unknown> {
  const { targetInfo } = (await command("Target.getTargetInfo", {})) as { targetInfo: { browserContextId: string } };
  const permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
  return command("Browser.grantPermissions", { permissions, browserContextId: targetInfo.browserContextId });
}

/** There is no driver before vitest 4, in other browsers and providers, or where the config forbids the session. */
export async function findInputDriver(): Promise<InputDriver | undefined> {
  const { cdp } = browserMode as unknown as { cdp?: () => { send: SendCommand } };
  const command: SendCommand = async (method, params) => cdp?.().send(method, params);
  if (!(await command("Browser.getVersion", {}).catch(() => undefined))) return undefined;
  const input = new DevToolsInput(command);
  const perform = (given: RealInput): Promise<unknown> | undefined => {
    if (given.kind === "cover") return undefined;
    if (given.kind === "allowClipboard") return allowClipboard(command);
    // Keys go to the frame that has the focus, which is vitest's own page at first.
    if (!("x" in given) && !document.hasFocus()) window.focus();
    return input.perform("x" in given ? { ...given, ...toPage(given) } : given);
  };
  return {
    send: (inputs) => Promise.all(inputs.map(async (each) => perform(each))).then(() => undefined),
    holdsTouch: true,
    dragsAndDrops: false,
  };
}
