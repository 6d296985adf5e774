import { PNG } from "pngjs";
import type { Device } from "../runtime/device.ts";
import { describe } from "../runtime/explain/describe.ts";
import type { Box } from "../runtime/link.ts";
import type { TreeNode } from "../protocol/node.ts";
import { unsupported } from "./unsupported.ts";
import { type Colour, drawFrame, drawNumber } from "./draw.ts";

export interface Annotated {
  readonly png: Uint8Array;
  /** What each number in the picture stands for, in reading order. */
  readonly marks: readonly { readonly number: number; readonly element: string; readonly box: Box }[];
}

function colourOf({ actions, label }: TreeNode): Colour {
  if (!actions) return [0, 110, 70];
  return label ? [0, 80, 220] : [210, 0, 30];
}

/** The screen, with a numbered frame on each element that a screen reader stops at. */
export async function annotate(device: Device): Promise<Annotated> {
  const { link, mirror } = device;
  if (!link.boxes) throw unsupported(device, "take accessibility screenshots");
  const stops = [...mirror.all()].filter(
    ({ id, actions, label, closed }) =>
      !closed && (actions ?? (label && !mirror.hasChildren(id))) && mirror.isExposed(id),
  );
  const image = PNG.sync.read(Buffer.from(await device.screenshot()));
  const boxes = await link.boxes(stops.map(({ id }) => id));
  const shown = mirror.inReadingOrder(stops.filter(({ id }) => boxes.has(id))).flatMap((node) => {
    const box = boxes.get(node.id);
    const inView =
      box && box.x < image.width && box.y < image.height && box.x + box.width > 0 && box.y + box.height > 0;
    return inView ? { node, box } : [];
  });
  for (const { node, box } of shown) drawFrame(image, box, colourOf(node));
  shown.forEach(({ node, box }, index) => drawNumber(image, box, index + 1, colourOf(node)));
  const marks = shown.map(({ node, box }, index) => ({
    number: index + 1,
    element: describe(device.redact(node)),
    box,
  }));
  return { png: PNG.sync.write(image), marks };
}
