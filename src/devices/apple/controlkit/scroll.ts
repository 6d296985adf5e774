// Bringing an element into view, and going through a list, by swipes or the wheel.
import type { Point } from "../../../protocol/input.ts";
import { ancestorsOf, centreOf, holds, type Item, type Rect } from "../capture.ts";
import type { Turn } from "../driver.ts";
import { NotYet, Refusal } from "../errors.ts";
import type { Runner } from "./runner.ts";
import type { Reading, Source } from "./tree.ts";

const MAX_SCROLLS = 60;
/** The part of a list that one scroll moves it by. A swipe's momentum adds to it. */
const STRIDE = 0.4;

const frameOf = ({ source }: Item<Source>): Rect => source.rect;

export class Scroller {
  constructor(
    private readonly runner: Runner,
    private readonly reading: () => Reading | undefined,
  ) {}

  get works(): boolean {
    return this.runner.has("io.swipe") || this.runner.has("io.scroll");
  }

  /** Shows content that is `by` further on, or as much of that as one stride gives. */
  async scroll(frame: Rect, by: Point): Promise<void> {
    const { x, y } = centreOf(frame);
    const limit = (distance: number, size: number): number =>
      Math.max(-size * STRIDE, Math.min(size * STRIDE, distance));
    const [dx, dy] = [limit(by.x, frame.width), limit(by.y, frame.height)];
    if (this.runner.has("io.scroll")) return this.runner.perform("io.scroll", { x, y, dx: -dx, dy: -dy });
    // A longer press would pick the row up.
    const stroke = { x1: x + dx / 2, y1: y + dy / 2, x2: x - dx / 2, y2: y - dy / 2, durationMs: 50 };
    return this.runner.perform("io.swipe", stroke);
  }

  /** What keeps a touch from the element. The runner moves a point that is off the screen onto it. */
  private obstacle(item: Item<Source>): string | undefined {
    const { window, bars = [] } = this.reading() ?? {};
    const point = centreOf(frameOf(item));
    const around = [item, ...ancestorsOf(item)];
    const clipped = around.some((up) => up.semantics.scrollable && !holds(frameOf(up), point));
    if (clipped || (window && this.runner.platform !== "macOS" && !holds(window, point))) return "the edge of its view";
    const modal = around.at(-1)?.semantics.role.endsWith("dialog");
    const bar = bars.find((each) => holds(each.rect, point) && !around.some(({ source }) => source === each));
    return bar && (!modal || bar.type === "Keyboard") ? `the ${bar.type}` : undefined;
  }

  /** Resolves to the element where it can be touched. */
  async reveal(turn: Turn<Source>, item: Item<Source>): Promise<Item<Source>> {
    for (let scrolls = 0; ; scrolls++) {
      const { width, height } = frameOf(item);
      if (width <= 0 || height <= 0) throw new Refusal("The element has no place on the screen to aim at.");
      const obstacle = this.obstacle(item);
      if (!obstacle) return item;
      const from = centreOf(frameOf(item));
      const lists = ancestorsOf(item).filter(({ semantics }) => semantics.scrollable);
      const list = lists.findLast((each) => !holds(frameOf(each), from)) ?? lists.at(-1);
      if (list && !this.works && !obstacle.includes("Keyboard")) {
        throw new Refusal(`The element is out of view, and this ${this.runner.platform} runner can't scroll.`);
      }
      if (!list || !this.works || scrolls === MAX_SCROLLS) throw new NotYet(obstacle);
      const frame = frameOf(list);
      const to = centreOf(frame);
      const sideways = from.x < frame.x || from.x > frame.x + frame.width;
      turn.left();
      await this.scroll(frame, sideways ? { x: from.x - to.x, y: 0 } : { x: 0, y: from.y - to.y });
      await turn.look("scroll");
      item = turn.subject() ?? item;
      const now = centreOf(frameOf(item));
      if (now.x === from.x && now.y === from.y) throw new NotYet(obstacle);
    }
  }
}
