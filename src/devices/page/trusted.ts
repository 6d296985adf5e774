import type { Frame, Page } from "playwright-core";
import * as z from "zod/mini";
import type { TrustedInput } from "../../../device-agent/dom/act/trusted.ts";
import type { Point } from "../../protocol/input.ts";

const text = z.string().check(z.maxLength(200));

const schema: z.ZodMiniType<TrustedInput> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("key"), key: text }),
  z.object({ kind: z.literal("type"), text }),
  z.object({ kind: z.literal("move"), x: z.number(), y: z.number() }),
  z.object({ kind: z.literal("cover"), x: z.number(), y: z.number() }),
  z.object({ kind: z.literal(["down", "up", "leave", "activation"]) }),
  z.object({ kind: z.literal("allowClipboard") }),
]);

/** Takes a point of a frame's viewport out to the page's, and names the first thing over it on the way. */
async function toPage(frame: Frame, from: Point, reveal: boolean): Promise<Point & { cover?: string | undefined }> {
  if (!frame.parentFrame()) return from;
  const handle = await frame.frameElement();
  const { cover, ...point } = await handle
    .evaluate(
      (node, { x, y, reveal: scroll }) => {
        const element = node as HTMLElement;
        const locate = (): { x: number; y: number; cover?: string } => {
          const box = element.getBoundingClientRect();
          const style = getComputedStyle(element);
          const scale = box.width / element.offsetWidth || 1;
          const at = {
            x: box.left + (element.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
            y: box.top + (element.clientTop + parseFloat(style.paddingTop) + y) * scale,
          };
          const hit = (element.getRootNode() as Document).elementFromPoint(at.x, at.y);
          if (hit === element) return at;
          return {
            ...at,
            cover: hit ? `<${hit.localName}${hit.id && ` id="${hit.id}"`}>` : "the edge of the viewport",
          };
        };
        if (scroll && locate().cover) element.scrollIntoView({ block: "center", behavior: "instant" });
        return locate();
      },
      { x: from.x, y: from.y, reveal },
    )
    .finally(() => handle.dispose());
  const outer = await toPage(frame.parentFrame() as Frame, point, reveal);
  return { ...outer, cover: cover ?? outer.cover };
}

/** Performs, with Playwright's real input, what the agent in `frame` asked for. */
export async function performTrusted(page: Page, frame: Frame, request: unknown): Promise<string | void> {
  const input = schema.parse(request);
  switch (input.kind) {
    case "key":
      return page.keyboard.press(input.key);
    case "type":
      return page.keyboard.type(input.text);
    case "move": {
      const { x, y } = await toPage(frame, input, false);
      return page.mouse.move(x, y);
    }
    case "cover":
      return (await toPage(frame, input, true)).cover;
    case "down":
      return page.mouse.down();
    case "up":
      return page.mouse.up();
    case "leave":
      return page.mouse.move(-1, -1);
    case "activation":
      // Playwright evaluates as a user gesture.
      return frame.evaluate(() => {});
    case "allowClipboard":
      // Only Chromium knows these permissions, and a page with no origin can't be given any.
      return page
        .context()
        .grantPermissions(["clipboard-read", "clipboard-write"], { origin: frame.url() })
        .catch(() => {});
  }
}
