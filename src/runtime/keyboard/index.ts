// Keyboard mode. It stands between a run and its device, and turns each action into key presses.
import type { Input } from "../../protocol/input.ts";
import { isPhone } from "../../protocol/messages.ts";
import type { Device } from "../device.ts";
import type { Interceptor } from "../run.ts";
import { has } from "./route.ts";
import { type Act, KeyboardAction } from "./action.ts";

const byKeys = new Set<Input["kind"]>([
  "activate",
  "rightClick",
  "tap",
  "expand",
  "pick",
  "hover",
  "typeText",
  "increment",
  "decrement",
  "press",
]);
const pointerOnly = new Set<Input["kind"]>(["doubleClick", "tap", "longPress", "swipe", "drag", "customAction"]);

function whyUnsupported({ hello }: Device, { input, node }: Act): string | undefined {
  if (!hello.capabilities.includes("press") || !hello.capabilities.includes("focus") || isPhone(hello)) {
    return `This ${hello.platform} device doesn't support keyboard mode.`;
  }
  if (input.kind !== "tap" && input.kind !== "hover" && "at" in input && input.at) {
    return "The keyboard can't aim at a place in an element.";
  }
  const isClick = input.kind === "tap" && node !== undefined && !input.at;
  return pointerOnly.has(input.kind) && !isClick ? `The keyboard has no equivalent of this ${input.kind}.` : undefined;
}

export function keyboardInterceptor(device: Device): Interceptor {
  let action: KeyboardAction | undefined;
  return {
    stop: () => action?.cancel(),
    take(request, channel) {
      action?.cancel();
      if (request.type !== "act") return false;
      const { id, input, node, strictness, withinMs } = request;
      const reason = whyUnsupported(device, request);
      if (reason) {
        channel.record({ id, type: "refused", kind: "unsupported", reason });
      } else if (input.kind === "collapse") {
        channel.record({ type: "key", key: "Escape" });
        channel.send({ type: "act", input: { kind: "press", key: "Escape" }, strictness, withinMs });
      } else if (node !== undefined && byKeys.has(input.kind)) {
        action = new KeyboardAction(device, request, channel);
        if (input.kind === "hover" || (input.kind === "activate" && has(device.mirror.get(node), "textEntry")))
          action.beginAtOnce();
        void action.run();
      } else return false;
      return true;
    },
  };
}
