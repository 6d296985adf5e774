// The pictures of a device that another process has borrowed.
import type { Device } from "../runtime/device.ts";
import { messageOf } from "../protocol/errors.ts";
import type { CameraAnswer, CameraCall, FromDriver } from "./protocol.ts";

const CALLS = ["screenshot", "boxes", "resize"] as const;

export const isCameraCall = (message: FromDriver): message is CameraCall => CALLS.some((type) => type === message.type);

export class LentCamera {
  #restore: (() => Promise<void>) | undefined;

  constructor(readonly device: Device) {}

  get calls(): CameraCall["type"][] {
    return CALLS.filter((name) => this.device.link[name] !== undefined);
  }

  answer(call: CameraCall): Promise<CameraAnswer> {
    return this.#perform(call).then(
      (result) => ({ type: "camera", ...result }),
      (error: unknown) => ({ type: "camera", error: messageOf(error) }),
    );
  }

  async #perform(call: CameraCall): Promise<Omit<CameraAnswer, "type">> {
    const { device } = this;
    if (call.type === "screenshot")
      return { base64: Buffer.from(await device.screenshot(call.still)).toString("base64") };
    if (call.type === "boxes") return { boxes: [...((await device.link.boxes?.(call.ids)) ?? [])] };
    await this.#restore?.();
    this.#restore = call.size && (await device.link.resize?.(call.size));
    return {};
  }
}
