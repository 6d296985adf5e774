// Bringing an element into view, and going through a list, by swipes or the wheel.
import type { Point } from "../../../protocol/input.ts";
import { ancestorsOf, centreOf, containsPoint, type Item, type Rect } from "../capture.ts";
import type { ActionContext } from "../driver.ts";
import { ElementNotReady, StepRefused } from "../errors.ts";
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

  /** Scrolls the list at `frame` by the distance `by`, limited to one stride. */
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

  /**
   * Names what would keep a touch from reaching the element. A point off the screen counts, since the runner would
   * touch the nearest edge instead.
   */
  private obstacle(item: Item<Source>): string | undefined {
    const { window, bars = [] } = this.reading() ?? {};
    const point = centreOf(frameOf(item));
    const around = [item, ...ancestorsOf(item)];
    const clipped = around.some((up) => up.semantics.scrollable && !containsPoint(frameOf(up), point));
    if (clipped || (window && this.runner.platform !== "macOS" && !containsPoint(window, point)))
      return "the edge of its view";
    const modal = around.at(-1)?.semantics.role.endsWith("dialog");
    const bar = bars.find((each) => containsPoint(each.rect, point) && !around.some(({ source }) => source === each));
    return bar && (!modal || bar.type === "Keyboard") ? `the ${bar.type}` : undefined;
  }

  /** Scrolls until the element can be touched, and returns it as it then is. */
  async reveal(action: ActionContext<Source>, item: Item<Source>): Promise<Item<Source>> {
    for (let scrolls = 0; ; scrolls++) {
      const { width, height } = frameOf(item);
      if (width <= 0 || height <= 0) throw new StepRefused("The element has no place on the screen to aim at.");
      const obstacle = this.obstacle(item);
      if (!obstacle) return item;
      const from = centreOf(frameOf(item));
      const lists = ancestorsOf(item).filter(({ semantics }) => semantics.scrollable);
      const list = lists.findLast((each) => !containsPoint(frameOf(each), from)) ?? lists.at(-1);
      if (list && !this.works && !obstacle.includes("Keyboard")) {
        throw new StepRefused(`The element is out of view, and this ${this.runner.platform} runner can't scroll.`);
      }
      if (!list || !this.works || scrolls === MAX_SCROLLS) throw new ElementNotReady(obstacle);
      const frame = frameOf(list);
      const to = centreOf(frame);
      const sideways = from.x < frame.x || from.x > frame.x + frame.width;
      action.left();
      await this.scroll(frame, sideways ? { x: from.x - to.x, y: 0 } : { x: 0, y: from.y - to.y });
      await action.look("scroll");
      item = action.subject() ?? item;
      const now = centreOf(frameOf(item));
      if (now.x === from.x && now.y === from.y) throw new ElementNotReady(obstacle);
    }
  }
}
