import type { Frame, Page } from "playwright-core";
import * as z from "zod/mini";
import type { Point } from "../../protocol/input.ts";
import type { RealInput } from "../../protocol/real-input.ts";
import type { DevToolsInput } from "../devtools-input.ts";
import { ignore } from "./injection.ts";

const key = z.object({ key: z.string(), code: z.string(), keyCode: z.int(), shifted: z.optional(z.boolean()) });

const schema: z.ZodMiniType<RealInput[]> = z.array(
  z.discriminatedUnion("kind", [
    z.object({ kind: z.literal(["move", "tap", "touchStart", "touchMove"]), x: z.number(), y: z.number() }),
    z.object({ kind: z.literal(["down", "up"]), button: z.enum(["left", "right"]), count: z.int() }),
    z.object({ kind: z.literal(["leave", "touchEnd"]) }),
    z.object({ kind: z.literal(["keyDown", "keyUp"]), name: z.string(), key }),
    z.object({ kind: z.literal("type"), keys: z.array(key) }),
    z.object({ kind: z.literal("insert"), text: z.string() }),
    z.object({ kind: z.literal("allowClipboard") }),
    z.object({ kind: z.literal("cover"), x: z.number(), y: z.number() }),
  ]),
);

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

/**
 * The real input of one page. It goes through Playwright's own mouse and keyboard, so that the test's
 * code finds them where a step left them. Text and touches go through DevTools where there is a session:
 * Playwright can't hold a touch, and it may show the text that it types in a video.
 */
export class PageInput {
  /** What would release each button, key and touch that is down. */
  private readonly pressed = new Map<string, RealInput>();

  constructor(
    private readonly page: Page,
    private readonly devTools: DevToolsInput | undefined,
  ) {}

  /** Performs what the agent in `frame` asked for. The result is what covers the point of a `cover`. */
  async perform(frame: Frame, request: unknown): Promise<string | undefined> {
    const moves: Promise<unknown>[] = [];
    let cover: string | undefined;
    for (const given of schema.parse(request)) {
      const place =
        "x" in given && frame.parentFrame() ? await toPage(frame, given, given.kind === "cover") : undefined;
      cover ??= given.kind === "cover" ? place?.cover : undefined;
      const done = this.send(frame, place ? { ...given, ...place } : given);
      // It is awaited later, and must not count as an unhandled rejection meanwhile.
      done.catch(ignore);
      // Chromium holds a move back until the next frame, unless another event follows it. So the next isn't kept waiting.
      if (given.kind === "move") moves.push(done);
      else await Promise.all([...moves.splice(0), done]);
    }
    await Promise.all(moves);
    return cover;
  }

  /** Releases what an action that broke off has left down. The mouse first leaves the page, so that it clicks nothing. */
  releaseAll(): void {
    for (const release of [...this.pressed.values()].reverse()) {
      const inputs = release.kind === "up" ? [{ kind: "leave" } as const, release] : [release];
      for (const input of inputs) this.send(this.page.mainFrame(), input).catch(ignore);
    }
  }

  private async send(frame: Frame, input: RealInput): Promise<unknown> {
    const { page, devTools, pressed } = this;
    switch (input.kind) {
      case "move":
        return page.mouse.move(input.x, input.y);
      case "leave":
        // A browser that is driven by WebDriver BiDi refuses a point outside the viewport, so its corner has to do.
        return page.mouse.move(-1, -1).catch(() => page.mouse.move(0, 0));
      case "down":
        pressed.set("mouse", { ...input, kind: "up" });
        return page.mouse.down({ button: input.button, clickCount: input.count });
      case "up":
        pressed.delete("mouse");
        return page.mouse.up({ button: input.button, clickCount: input.count });
      case "tap":
        return page.touchscreen.tap(input.x, input.y);
      case "touchStart":
      case "touchMove":
        pressed.set("touch", { kind: "touchEnd" });
        return devTools?.perform(input);
      case "touchEnd":
        pressed.delete("touch");
        return devTools?.perform(input);
      case "keyDown":
        // Playwright's keyboard is a US one.
        if (!input.key.code) return this.send(frame, { kind: "type", keys: [input.key] });
        pressed.set(`key ${input.name}`, { ...input, kind: "keyUp" });
        return page.keyboard.down(input.name);
      case "keyUp":
        return pressed.delete(`key ${input.name}`) && page.keyboard.up(input.name);
      case "type":
        return devTools?.perform(input) ?? page.keyboard.type(input.keys.map((each) => each.key).join(""));
      case "insert":
        return devTools?.perform(input) ?? page.keyboard.insertText(input.text);
      case "allowClipboard":
        // Only Chromium knows these permissions, and a page with no origin can't be given any.
        return page
          .context()
          .grantPermissions(["clipboard-read", "clipboard-write"], { origin: frame.url() })
          .catch(ignore);
      case "cover":
        return undefined;
    }
  }
}
