import type { NodeId } from "../../protocol/node.ts";
import type { Box } from "../../runtime/link.ts";
import { isBullets, type Item, type Rect } from "./capture.ts";

const GREY = Buffer.from([64, 64, 64, 255]);

/** How to put a frame in the image's pixels, if the server said what the image shows. */
function pixelsOf(png: Buffer, area: Rect | undefined): ((frame: Rect) => Rect) | undefined {
  if (!area) return undefined;
  const scaled = (points: number): number => Math.round((points * png.readUInt32BE(16)) / area.width);
  return ({ x, y, width, height }) => ({
    x: scaled(x - area.x),
    y: scaled(y - area.y),
    width: scaled(width),
    height: scaled(height),
  });
}

/** Paints over the items. `area` is what the image shows, in the units of their frames. */
async function paintOver(png: Buffer, area: Rect | undefined, items: readonly Item[]): Promise<Uint8Array> {
  if (items.length === 0) return png;
  const exposed = items.some(
    ({ frame, semantics: { secret, value } }) => !(frame && area) && !(secret && (!value || isBullets(value))),
  );
  if (exposed) throw new Error("A secret is on the screen, and this server doesn't say where, so it can't be covered.");
  if (!area) return png;
  const { PNG } = await import("pngjs");
  const image = PNG.sync.read(png);
  const scale = image.width / area.width;
  for (const frame of items.flatMap((item) => item.frame ?? [])) {
    const left = Math.max(0, Math.floor((frame.x - area.x) * scale));
    const right = Math.min(image.width, Math.ceil((frame.x + frame.width - area.x) * scale));
    const bottom = Math.min(image.height, Math.ceil((frame.y + frame.height - area.y) * scale));
    for (let y = Math.max(0, Math.floor((frame.y - area.y) * scale)); y < bottom && left < right; y++) {
      image.data.fill(GREY, (y * image.width + left) * 4, (y * image.width + right) * 4);
    }
  }
  return PNG.sync.write(image);
}

/** A driver's screenshots, with secrets covered, and the places of elements in the latest one. */
export class Screenshots {
  private toPixels: ReturnType<typeof pixelsOf>;

  constructor(
    private readonly shoot: () => Promise<{ png: Buffer; area?: Rect }>,
    private readonly tree: { get(id: NodeId): Item | undefined },
  ) {}

  async take(cover: readonly NodeId[]): Promise<Uint8Array> {
    const { png, area } = await this.shoot();
    const items = cover.flatMap((id) => this.tree.get(id) ?? []);
    this.toPixels = pixelsOf(png, area);
    return paintOver(png, area, items);
  }

  boxesOf(ids: readonly NodeId[]): Map<NodeId, Box> {
    const { toPixels } = this;
    if (!toPixels) throw new Error("This server doesn't say where its elements are in a screenshot.");
    return new Map(
      ids.flatMap((id) => {
        const frame = this.tree.get(id)?.frame;
        return frame?.width && frame.height ? [[id, toPixels(frame)]] : [];
      }),
    );
  }
}
