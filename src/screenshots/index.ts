// Pixels and vision. Each loads its code when it is first called.
import type { Annotated } from "./annotate.ts";
import type { CaptureOptions } from "./capture.ts";
import type { Tolerance } from "./compare.ts";
import type { ScreenComparison } from "./stored.ts";
import type { VisionOptions, VisionReport } from "../vision/judge.ts";
import type { Device } from "../runtime/device.ts";
import { settleDevice } from "../run/run.ts";

export { devicePresets, type Preset } from "./presets.ts";
export type { Annotated, CaptureOptions, ScreenComparison, VisionOptions, VisionReport };

export interface ScreenOptions extends CaptureOptions, Tolerance {}

/** A PNG of the settled screen, with secrets covered and animations at rest. */
export async function captureScreen(device: Device, { preset }: CaptureOptions = {}): Promise<Uint8Array> {
  return (await import("./capture.ts")).captureScreen(device, preset);
}

/** A screenshot with a numbered frame on each element, and what each number stands for. */
export async function annotateScreen(device: Device): Promise<Annotated> {
  await settleDevice(device);
  return (await import("./annotate.ts")).annotate(device);
}

/** Compares the screen with the PNG at `path`. With `update`, it stores the screen there. */
export async function compareScreen(
  device: Device,
  path: string,
  { update, ...options }: ScreenOptions & { readonly update?: boolean } = {},
): Promise<ScreenComparison> {
  const { compareWithStored } = await import("./stored.ts");
  return compareWithStored(device, path, { ...options, update: update ? "all" : "none" });
}

/** Sends a screenshot to Claude, which judges each expectation. It throws unless each gets one verdict. */
export async function judgeScreen(
  screen: Device | Uint8Array,
  expectations: readonly string[],
  options: VisionOptions & CaptureOptions = {},
): Promise<VisionReport> {
  const [{ judgeImage }, { toExpectations }, { fitForVision }] = await Promise.all([
    import("../vision/judge.ts"),
    import("../vision/verdicts.ts"),
    import("./scale.ts"),
  ]);
  const asked = toExpectations(expectations);
  if (ArrayBuffer.isView(screen)) return judgeImage(await fitForVision(screen), asked, options);
  return judgeImage(await fitForVision(await captureScreen(screen, options)), screen.redact(asked), options);
}
