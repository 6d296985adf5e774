import { settleDevice } from "../../api/run.ts";
import type { Device } from "../../runtime/device.ts";
import type { Size } from "../../runtime/link.ts";
import { EvidenceError } from "../error.ts";
import { type Preset, sizeOf } from "./presets.ts";

export interface CaptureOptions {
  /** The viewport for this picture. The page's own is put back afterwards. */
  readonly preset?: Preset;
}

const MOST_TRIES = 5;

export function unsupported({ hello }: Device, what: string): EvidenceError {
  const next = "Use a page that Playwright drives, or one opened by its URL.";
  return new EvidenceError("request.unsupported", `This ${hello.platform} device can't ${what}.`, next);
}

/** Settling doesn't cover the decoding of images, or smooth scrolling. Two pictures that agree do. */
async function steadyPicture(device: Device): Promise<Buffer> {
  await settleDevice(device);
  let picture = Buffer.from(await device.screenshot(true));
  for (let tries = 1; tries < MOST_TRIES; tries++) {
    const next = Buffer.from(await device.screenshot(true));
    if (next.equals(picture)) break;
    picture = next;
  }
  return picture;
}

/** A PNG of the settled screen, with secrets covered, animations at rest and no caret. */
export async function captureScreen(device: Device, preset: string | Size | undefined): Promise<Buffer> {
  const size = preset === undefined ? undefined : sizeOf(preset);
  if (!device.link.screenshot) throw unsupported(device, "take screenshots");
  if (!size) return steadyPicture(device);
  if (!device.link.resize) throw unsupported(device, "change its size for a preset");
  const restore = await device.link.resize(size);
  try {
    return await steadyPicture(device);
  } finally {
    await restore();
  }
}
