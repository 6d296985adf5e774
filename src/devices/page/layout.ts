// Where elements are on a page, and how large the page is.
import type { Frame, Page } from "playwright-core";
import type { Box, Size } from "../../runtime/link.ts";
import type { NodeId } from "../../protocol/node.ts";

interface InPage {
  nodeOf(id: NodeId): Node | undefined;
}

/** Runs in the page. Same-origin frames share its agent, so their offsets are added here. */
function measure(agent: InPage | undefined, ids: readonly NodeId[]): [NodeId, Box][] {
  return ids.flatMap((id): [NodeId, Box][] => {
    const node = agent?.nodeOf(id);
    const document = node?.ownerDocument;
    if (!node || !document) return [];
    const range = document.createRange();
    range.selectNodeContents(node);
    const rect = (node.nodeType === 1 ? (node as Element) : range).getBoundingClientRect();
    let { x, y } = rect;
    if (rect.width === 0 || rect.height === 0) return [];
    for (let frame = document.defaultView?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
      if (frame === window.frameElement) break;
      const outer = frame.getBoundingClientRect();
      x += outer.x + frame.clientLeft;
      y += outer.y + frame.clientTop;
    }
    return [[id, { x, y, width: rect.width, height: rect.height }]];
  });
}

/** `agent` is the expression for the frame's agent. Boxes are in whole pixels of the page's viewport. */
export async function boxesIn(frame: Frame, agent: string, ids: readonly NodeId[]): Promise<[NodeId, Box][]> {
  if (ids.length === 0) return [];
  const holder = frame.parentFrame() && (await frame.frameElement());
  const origin = holder ? await holder.boundingBox().finally(() => holder.dispose()) : { x: 0, y: 0 };
  if (!origin) return [];
  const handle = await frame.evaluateHandle<InPage | undefined>(agent);
  const boxes = await handle.evaluate(measure, ids).finally(() => handle.dispose());
  const { round } = Math;
  return boxes.map(([id, { x, y, width, height }]) => [
    id,
    { x: round(x + origin.x), y: round(y + origin.y), width: round(width), height: round(height) },
  ]);
}

export async function resize(page: Page, size: Size): Promise<() => Promise<void>> {
  const before = page.viewportSize() ?? (await page.evaluate(() => ({ width: innerWidth, height: innerHeight })));
  const set = async (to: Size): Promise<void> => {
    await page.setViewportSize(to);
    // The page hears of its size with the next frame, which a screenshot forces whatever the page's clock does.
    await page.screenshot({ clip: { x: 0, y: 0, width: 1, height: 1 }, caret: "initial" });
  };
  await set(size);
  return () => set(before);
}
