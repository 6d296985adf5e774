import type { ElementHandle, Page } from "playwright-core";

const SCREENSHOT_MS = 5000;

/** A PNG of the viewport, with `elements` painted over here, so that the page isn't touched. */
export async function coveredScreenshot(
  page: Page,
  elements: readonly ElementHandle[],
  still: boolean,
): Promise<Uint8Array> {
  const boxes = (): Promise<Awaited<ReturnType<ElementHandle["boundingBox"]>>[]> =>
    Promise.all(elements.map((element) => element.boundingBox()));
  const before = await boxes();
  const bytes = await page.screenshot({
    scale: "css",
    ...(still ? { animations: "disabled" } : { caret: "initial" }),
    timeout: SCREENSHOT_MS,
  });
  const after = await boxes();
  await Promise.all(elements.map((element) => element.dispose()));
  if (elements.length === 0) return bytes;

  const { PNG } = await import("pngjs");
  const image = PNG.sync.read(bytes);
  const grey = Buffer.from([64, 64, 64, 255]);
  before.forEach((first, index) => {
    // An element that moved meanwhile was somewhere between its two places.
    const places = [first, after[index]].filter((box) => !!box);
    const left = Math.max(0, Math.floor(Math.min(...places.map((box) => box.x))));
    const top = Math.max(0, Math.floor(Math.min(...places.map((box) => box.y))));
    const right = Math.min(image.width, Math.ceil(Math.max(...places.map((box) => box.x + box.width))));
    const bottom = Math.min(image.height, Math.ceil(Math.max(...places.map((box) => box.y + box.height))));
    for (let y = top; y < bottom && left < right; y++) {
      image.data.fill(grey, (y * image.width + left) * 4, (y * image.width + right) * 4);
    }
  });
  return PNG.sync.write(image);
}

const SECRET_FIELDS =
  'input[type="password" i], [autocomplete*="password" i], [autocomplete*="one-time-code" i], [autocomplete*="cc-" i]';

/** Secret fields by their markup: one that is hidden from assistive technology is still on the screen. */
export async function secretFields(
  frames: readonly { $$(selector: string): Promise<ElementHandle[]> }[],
): Promise<ElementHandle[]> {
  return (await Promise.all(frames.map((frame) => frame.$$(SECRET_FIELDS)))).flat();
}
