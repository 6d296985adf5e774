// Numbered frames on a picture. They are drawn here, so that the page isn't touched.
import type { PNG } from "pngjs";
import type { Box } from "../runtime/link.ts";

export type Colour = readonly [red: number, green: number, blue: number];

/** Each digit is five rows of three dots, a row to an octal digit. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DOT = 3;
const WHITE: Colour = [255, 255, 255];

function fill(image: PNG, { x, y, width, height }: Box, colour: Colour): void {
  const [left, right] = [Math.max(0, Math.round(x)), Math.min(image.width, Math.round(x + width))];
  const pixel = Buffer.from([...colour, 255]);
  const bottom = Math.min(image.height, Math.round(y + height));
  for (let row = Math.max(0, Math.round(y)); row < bottom && left < right; row++) {
    image.data.fill(pixel, (row * image.width + left) * 4, (row * image.width + right) * 4);
  }
}

export function drawFrame(image: PNG, box: Box, colour: Colour): void {
  fill(image, { ...box, height: 1 }, colour);
  fill(image, { ...box, width: 1 }, colour);
  fill(image, { ...box, y: box.y + box.height - 1, height: 1 }, colour);
  fill(image, { ...box, x: box.x + box.width - 1, width: 1 }, colour);
}

/** A tag on the top right corner, where it hides the least text. */
export function drawNumber(image: PNG, box: Box, number: number, colour: Colour): void {
  const digits = Array.from(String(number), Number);
  const [width, height] = [(digits.length * 4 + 2) * DOT, 7 * DOT];
  const x = Math.round(Math.max(0, Math.min(box.x + box.width - width / 2, image.width - width)));
  const y = Math.round(Math.max(0, box.y - height / 2));
  fill(image, { x, y, width, height }, colour);
  digits.forEach((digit, place) => {
    for (let dot = 0; dot < 15; dot++) {
      if (!(((DIGITS[digit] ?? 0) >> (14 - dot)) & 1)) continue;
      const at = { x: x + (1.5 + place * 4 + (dot % 3)) * DOT, y: y + (1 + Math.floor(dot / 3)) * DOT };
      fill(image, { ...at, width: DOT, height: DOT }, WHITE);
    }
  });
}
