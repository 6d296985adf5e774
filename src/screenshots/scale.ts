import { Pica } from "pica";
import { PNG } from "pngjs";
import { decodePng } from "./decode.ts";

/** Anthropic's API scales a longer image down to this for most models, and refuses one over 8,000 pixels. */
const LONGEST_SIDE = 1568;
/** The API refuses an image of over 5 MB in base64, which is a third longer than the bytes. */
const MOST_BYTES = 3_750_000;

/** The image, scaled down if that is needed for the vision API to accept it. */
export async function fitForVision(png: Uint8Array): Promise<Uint8Array> {
  let fitted: Buffer = Buffer.from(png);
  const { data: src, width, height } = decodePng(fitted, "The screenshot");
  const longest = Math.max(width, height);
  if (longest <= LONGEST_SIDE && fitted.length <= MOST_BYTES) return png;
  let scale = Math.min(1, LONGEST_SIDE / longest);
  do {
    const scaled = new PNG({
      width: Math.max(1, Math.round(width * scale)),
      height: Math.max(1, Math.round(height * scale)),
    });
    await new Pica().resizeBuffer({
      src,
      width,
      height,
      toWidth: scaled.width,
      toHeight: scaled.height,
      dest: scaled.data,
    });
    fitted = PNG.sync.write(scaled);
    // A photograph may still be too large, since PNG hardly compresses one.
    scale *= 0.95 * Math.sqrt(MOST_BYTES / fitted.length);
  } while (fitted.length > MOST_BYTES);
  return fitted;
}
