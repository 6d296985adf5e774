import { settleDevice } from "../run/run.ts";
import type { Device } from "../runtime/device.ts";
import type { Size } from "../runtime/link.ts";
import { unsupported } from "./unsupported.ts";
import { type Preset, sizeOf } from "./presets.ts";

export interface CaptureOptions {
  /** The viewport for this picture. The page's own is put back afterwards. */
  readonly preset?: Preset;
}

const MOST_TRIES = 5;

/**
 * Takes screenshots until two in a row are equal, because settling doesn't wait for images to decode or for smooth
 * scrolling to end.
 */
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
export async function captureScreen(device: Device, preset: string | Size | undefined): Promise<Uint8Array> {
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
