import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";
import { Problem } from "../runtime/problem.ts";
import { decodePng } from "./decode.ts";

export interface Tolerance {
  /** The share of pixels that may differ, from 0 (the default) to 1. */
  readonly tolerance?: number;
  /** How far apart two colours may be and still count as one, from 0 to 1. The default is 0.1. */
  readonly threshold?: number;
}

export interface Comparison {
  readonly matches: boolean;
  readonly differentPixels: number;
  readonly ratio: number;
  /** The outcome in a sentence. */
  readonly summary: string;
  /** A PNG with the differences in red, when the images don't match. */
  readonly diff?: Uint8Array;
}

export function checkTolerance({ tolerance = 0, threshold = 0 }: Tolerance): void {
  for (const [name, value] of Object.entries({ tolerance, threshold })) {
    if (typeof value === "number" && value >= 0 && value <= 1) continue;
    throw new Problem("request.invalid", `The ${name} is ${String(value)}.`, "Give a number from 0 to 1.");
  }
}

/** Pads an image with magenta, so that an area that only one of two images has shows as a difference. */
function padded(image: PNG, width: number, height: number): Buffer {
  if (image.width === width && image.height === height) return image.data;
  const canvas = new PNG({ width, height });
  canvas.data.fill(Buffer.from([255, 0, 255, 255]));
  PNG.bitblt(image, canvas, 0, 0, image.width, image.height, 0, 0);
  return canvas.data;
}

/** `name` is the stored image's, for errors. Images of two sizes never match. */
export function compareImages(stored: Uint8Array, taken: Uint8Array, name: string, options: Tolerance): Comparison {
  const { tolerance = 0, threshold = 0.1 } = options;
  if (Buffer.compare(stored, taken) === 0)
    return { matches: true, differentPixels: 0, ratio: 0, summary: "No pixel differs." };
  const [old, now] = [decodePng(Buffer.from(stored), name), decodePng(Buffer.from(taken), "The screenshot")];
  const [width, height] = [Math.max(old.width, now.width), Math.max(old.height, now.height)];
  const diff = new PNG({ width, height });
  const differentPixels = pixelmatch(padded(old, width, height), padded(now, width, height), diff.data, width, height, {
    threshold,
  });
  const ratio = differentPixels / (width * height);
  const sameSize = old.width === now.width && old.height === now.height;
  const matches = sameSize && ratio <= tolerance;
  const percent = (share: number): string => `${Number((share * 100).toPrecision(2))}%`;
  const summary = sameSize
    ? `${differentPixels} of ${width * height} pixels differ (${percent(ratio)}; ${percent(tolerance)} may).`
    : `The screen is ${now.width}x${now.height}, and the stored image ${old.width}x${old.height}.`;
  return { matches, differentPixels, ratio, summary, ...(!matches && { diff: PNG.sync.write(diff) }) };
}
