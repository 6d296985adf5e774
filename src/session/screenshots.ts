// Takes screenshots, locates elements and resizes the viewport for a client in another process.
import type { Device } from "../runtime/device.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ScreenshotAnswer, ScreenshotCall, FromDriver } from "./protocol.ts";

const CALLS = ["screenshot", "boxes", "resize"] as const;

export const isScreenshotCall = (message: FromDriver): message is ScreenshotCall =>
  CALLS.some((type) => type === message.type);

export class ScreenshotService {
  #restore: (() => Promise<void>) | undefined;

  constructor(readonly device: Device) {}

  get calls(): ScreenshotCall["type"][] {
    return CALLS.filter((name) => this.device.link[name] !== undefined);
  }

  answer(call: ScreenshotCall): Promise<ScreenshotAnswer> {
    return this.#perform(call).then(
      (result) => ({ type: "camera", ...result }),
      (error: unknown) => ({ type: "camera", error: messageOf(error) }),
    );
  }

  async #perform(call: ScreenshotCall): Promise<Omit<ScreenshotAnswer, "type">> {
    const { device } = this;
    if (call.type === "screenshot")
      return { base64: Buffer.from(await device.screenshot(call.still)).toString("base64") };
    if (call.type === "boxes") return { boxes: [...((await device.link.boxes?.(call.ids)) ?? [])] };
    await this.#restore?.();
    this.#restore = call.size && (await device.link.resize?.(call.size));
    return {};
  }
}
