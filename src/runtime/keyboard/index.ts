// Keyboard mode. It stands between a run and its device, and turns each action into key presses.
import type { Input } from "../../protocol/input.ts";
import { isPhone } from "../../protocol/messages.ts";
import type { Device } from "../device.ts";
import type { Pilot } from "../run.ts";
import { has } from "./route.ts";
import { type Act, Trip } from "./trip.ts";

const byKeys = new Set<Input["kind"]>([
  "activate",
  "tap",
  "expand",
  "pick",
  "hover",
  "typeText",
  "increment",
  "decrement",
  "press",
]);
const pointerOnly = new Set<Input["kind"]>(["tap", "longPress", "swipe", "drag", "customAction"]);

function refusalOf({ hello }: Device, { input, node }: Act): string | undefined {
  if (!hello.capabilities.includes("press") || !hello.capabilities.includes("focus") || isPhone(hello)) {
    return `This ${hello.platform} device doesn't support keyboard mode.`;
  }
  const isClick = input.kind === "tap" && node !== undefined && !input.at;
  return pointerOnly.has(input.kind) && !isClick ? `The keyboard has no equivalent of this ${input.kind}.` : undefined;
}

export function keyboardPilot(device: Device): Pilot {
  let trip: Trip | undefined;
  return {
    stop: () => trip?.cancel(),
    take(request, helm) {
      trip?.cancel();
      if (request.type !== "act") return false;
      const { id, input, node, strictness, withinMs } = request;
      const reason = refusalOf(device, request);
      if (reason) {
        helm.hear({ id, type: "refused", kind: "unsupported", reason });
      } else if (input.kind === "collapse") {
        helm.hear({ type: "key", key: "Escape" });
        helm.send({ type: "act", input: { kind: "press", key: "Escape" }, strictness, withinMs });
      } else if (node !== undefined && byKeys.has(input.kind)) {
        trip = new Trip(device, request, helm);
        if (input.kind === "hover" || (input.kind === "activate" && has(device.mirror.get(node), "textEntry")))
          trip.beginAtOnce();
        void trip.run();
      } else return false;
      return true;
    },
  };
}
