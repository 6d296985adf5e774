import * as z from "zod";
import type { Intent } from "../../../runtime/link.ts";
import type { Capability, Direction, Input, Point, Spot } from "../../../protocol/input.ts";
import { type Hello, PROTOCOL_VERSION } from "../../../protocol/messages.ts";
import { centreOf, containsPoint, type Item, type Rect, type Sample } from "../capture.ts";
import { type Driver, expects, type Search, sleep, type TreeContext, type ActionContext } from "../driver.ts";
import { decode, StepRefused } from "../errors.ts";
import type { Fact } from "../unknown.ts";
import { type AppleDevice, screenshotOf } from "../xcrun.ts";
import { lowerKey } from "./keys.ts";
import { moveFocus } from "./remote.ts";
import { AmbiguousName, type Runner } from "./runner.ts";
import { Scroller } from "./scroll.ts";
import { searchLists } from "./search.ts";
import { dump, identifierOf, isCutShort, readDump, type Reading, type Source, typeOf, unescaped } from "./tree.ts";
import { appendText, type Field, replaceText } from "./typing.ts";

const SWIPE_POINTS = 200;
/** Long enough for iOS to lift what is being dragged. */
const DRAG_HOLD_MS = 600;

/** XCTest's debug text has none of these. */
const neverReported: readonly Fact[] = ["hint", "customContent", "rotors"];
const withValue: readonly Fact[] = [...neverReported, "value", "checked"];

const headings: Readonly<Record<Direction, Point>> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

const picture = z.object({ png: z.string() });

const isField = (item: Item | undefined): boolean => item?.semantics.traits?.includes("textEntry") ?? false;

export class ControlKit implements Driver<Source> {
  readonly hello: Hello;
  readonly paceMs = 50;
  readonly screenshot: Driver<Source>["screenshot"];
  private readonly scroller: Scroller;
  /** The runner's method for tapping a point on this platform. */
  private readonly pointer: string | undefined;
  private reading: Reading | undefined;
  private lastDump = "";

  /** `device` is the simulator or device that the runner is on, if Xcode's tools are to take its screenshots. */
  constructor(
    private readonly runner: Runner,
    device: AppleDevice | undefined,
  ) {
    const has = (method: string): boolean => runner.has(method);
    const tv = runner.platform === "tvOS";
    this.scroller = new Scroller(runner, () => this.reading);
    this.pointer = ["io.tap", "io.click", "io.spatial.tap"].find(has);
    const can: Partial<Record<Capability, boolean>> = {
      activate: true,
      typeText: has("io.text"),
      focus: true,
      reveal: tv || this.scroller.works,
      tap: this.pointer !== undefined,
      swipe: has("io.swipe"),
      drag: has("io.swipe") || has("io.drag"),
      scroll: this.scroller.works,
      press: has("io.button") || has("io.key"),
      dismiss: tv || has("io.key"),
      takeScreenshot: has("screenshot") || device !== undefined,
      placeholder: true,
    };
    const capabilities = (Object.keys(can) as Capability[]).filter((name) => can[name]);
    const name = runner.bundleId ?? "ControlKit";
    this.hello = { protocol: PROTOCOL_VERSION, platform: runner.platform, name, capabilities, sampled: true };
    if (has("screenshot")) this.screenshot = () => this.runnerScreenshot();
    else if (device) this.screenshot = () => this.deviceScreenshot(device);
  }

  readonly unknownFacts = ({ source, semantics }: Item<Source>): readonly Fact[] => {
    const lost = source.value === undefined ? !this.runner.readsAllValues : isCutShort(semantics.value);
    return lost ? withValue : neverReported;
  };

  async observe(ms: number): Promise<Sample<Source>[]> {
    const { runner } = this;
    if (!runner.bundleId) {
      throw new StepRefused(
        "No app is named. Put its bundle id in the address, or give it to app_launch.",
        "connectionLost",
      );
    }
    if (ms > 0) await sleep(ms);
    const text = await runner.send("dump.ui");
    if (text === this.lastDump) return [];
    this.reading = readDump(decode(dump, runner.resultOf(text), runner.http.name), runner.platform);
    this.lastDump = text;
    return [{ capture: this.reading }];
  }

  async act(action: ActionContext<Source>): Promise<void> {
    const { input } = action;
    const send = (method: string, params: object): Promise<void> => this.send(action, method, params);
    switch (input.kind) {
      case "activate":
        return this.activate(action);
      case "reveal":
        await this.reach(action);
        return;
      case "typeText":
        return this.type(action, input);
      case "tap":
        return send(this.pointer ?? "io.tap", this.pointOf(input.at, await this.reach(action)));
      case "swipe":
      case "drag":
        return this.stroke(action, input, await this.reach(action));
      case "scroll": {
        const list = action.subject() ?? action.tree.exposed().find(({ semantics }) => semantics.scrollable);
        if (!list) throw new StepRefused("Nothing on the screen scrolls.", "elementNotFound");
        const [{ x, y }, { rect }] = [headings[input.direction], list.source];
        action.commit();
        return this.scroller.scroll(rect, { x: x * rect.width, y: y * rect.height });
      }
      case "dismiss":
        return send(...lowerKey(this.runner, "Escape"));
      case "press": {
        const call = lowerKey(this.runner, input.key);
        const item = action.subject();
        if (this.runner.platform === "tvOS") await this.reach(action);
        else if (item && item !== action.tree.focus) {
          if (!isField(item)) throw new StepRefused("ControlKit can give focus only to a text field.");
          await this.activate(action);
        }
        return send(...call);
      }
      default:
        throw new StepRefused(`ControlKit doesn't support ${input.kind}.`);
    }
  }

  search(context: TreeContext<Source>, scopes: readonly Item<Source>[] | undefined, intent: Intent): Search {
    return searchLists(this.scroller, context, scopes, expects(intent, "count"));
  }

  close(): void {
    this.runner.http.close();
  }

  private async runnerScreenshot(): Promise<{ png: Buffer; area?: Rect }> {
    const { runner } = this;
    const { png } = decode(picture, runner.resultOf(await runner.send("screenshot")), runner.http.name);
    return { png: Buffer.from(png, "base64"), area: this.reading?.window };
  }

  /** Frames apply to a picture of the whole screen only if the window has its shape, which a rotated or split one hasn't. */
  private async deviceScreenshot(device: AppleDevice): Promise<{ png: Buffer; area?: Rect }> {
    const png = await screenshotOf(device);
    const window = this.runner.platform === "visionOS" ? undefined : this.reading?.window;
    const shape = png.readUInt32BE(16) / png.readUInt32BE(20);
    return { png, area: window && Math.abs(window.width / window.height - shape) < 0.01 ? window : undefined };
  }

  private async send(action: ActionContext<Source>, method: string, params: object): Promise<void> {
    action.commit();
    await this.runner.perform(method, params);
    action.begin();
  }

  private async reach(action: ActionContext<Source>): Promise<Item<Source> | undefined> {
    const item = action.subject();
    if (item && this.runner.platform !== "tvOS") return this.scroller.reveal(action, item);
    await moveFocus(this.runner, action);
    return action.subject();
  }

  private pointOf(spot: Spot | undefined, item: Item<Source> | undefined): Point {
    const point = spot && "point" in spot ? spot.point : item && centreOf(item.source.rect, spot?.unit);
    const window = this.runner.platform === "macOS" ? undefined : this.reading?.window;
    if (point && (!window || containsPoint(window, point))) return point;
    throw new StepRefused("The point is off the screen, and ControlKit would touch the nearest edge instead.");
  }

  /**
   * The parameters with which `ui.tap` finds exactly this element, if there are any. It is preferred to a tap at a
   * point, because it checks that nothing covers the element.
   */
  private naming({ source }: Item<Source>): object | undefined {
    const textsOf = (node: Source): unknown[] => [identifierOf(node), unescaped(node.label), unescaped(node.value)];
    const all = (this.runner.has("ui.tap") && this.reading?.all) || [];
    for (const element of [identifierOf(source), unescaped(source.label)]) {
      if (!element || element !== element.trim() || all.length === 0) continue;
      const matches = all.filter((node) => textsOf(node).includes(element));
      if (matches.length === 1) return { element };
      // Runners without screenshots ignore `type` and `index`.
      const type = typeOf(source);
      if (!this.runner.has("screenshot") || !/^(Button|Link|StaticText|Cell|Switch|Image|\w+Field)$/.test(type))
        continue;
      const alike = matches.filter((node) => typeOf(node) === type);
      return { element, type, ...(alike.length > 1 && { index: alike.indexOf(source) }) };
    }
    return undefined;
  }

  private async activate(action: ActionContext<Source>): Promise<void> {
    const item = await this.reach(action);
    if (!this.pointer) return this.send(action, "io.button", { button: "select" });
    const name = item && this.naming(item);
    try {
      if (name) return await this.send(action, "ui.tap", name);
    } catch (error) {
      if (!(error instanceof AmbiguousName)) throw error;
    }
    return this.send(action, this.pointer, this.pointOf(undefined, item));
  }

  private async type(
    action: ActionContext<Source>,
    { text, replace }: Extract<Input, { kind: "typeText" }>,
  ): Promise<void> {
    const named = action.subject();
    if (named && !isField(named)) throw new StepRefused("The element takes no text.");
    const field = (): Item<Source> | undefined => (named ? action.tree.get(named.id) : action.tree.focus);
    const start = field();
    if (replace && !start && this.reading?.bars.some(({ type }) => type === "Keyboard")) {
      throw new StepRefused(
        "ControlKit doesn't say which field has the keyboard, so its text can't be replaced. Give `into`.",
      );
    }
    if (replace && start && start.source.value === undefined && !this.runner.readsAllValues) {
      throw new StepRefused(
        "This ControlKit runner doesn't report the field's text, so it can't be replaced. Update the runner.",
      );
    }
    const keyboard = (): boolean => this.reading?.bars.some(({ type }) => type === "Keyboard") ?? false;
    // Typing with no focus is an XCTest failure, which ends the runner.
    const ready = (): boolean => {
      const { focus } = action.tree;
      return isField(focus) ? !named || focus?.id === named.id : keyboard();
    };
    if (named && (named !== action.tree.focus || this.runner.platform === "tvOS")) {
      await this.activate(action);
      await action.look();
      // macOS has no keyboard to show, and a click always focuses a field.
      while (!ready() && this.runner.platform !== "macOS") await action.look(undefined, this.paceMs);
    } else if (!ready()) throw new StepRefused("No text field has focus.", "elementNotFound");

    const typing: Field = {
      item: field,
      type: async (keys) => {
        await this.send(action, "io.text", { text: keys });
        await action.look();
      },
      tap: async () => {
        if (named && this.pointer) await this.activate(action);
      },
      ...(this.runner.has("io.key") && { selectAll: () => this.send(action, ...lowerKey(this.runner, "Meta+a")) }),
    };
    if (replace) await replaceText(typing, text);
    else if (text !== "") await appendText(typing, text);
  }

  private stroke(
    action: ActionContext<Source>,
    input: Extract<Input, { kind: "swipe" | "drag" }>,
    item?: Item<Source>,
  ): Promise<void> {
    const { to } = input;
    const start = this.pointOf(input.from, item);
    const end =
      to && "direction" in to
        ? { x: start.x + headings[to.direction].x * SWIPE_POINTS, y: start.y + headings[to.direction].y * SWIPE_POINTS }
        : this.pointOf(to, action.onto() ?? item);
    if (input.durationMs !== undefined) throw new StepRefused("ControlKit can't set how long a stroke takes.");
    const line = { x1: start.x, y1: start.y, x2: end.x, y2: end.y };
    if (this.runner.has("io.drag")) return this.send(action, "io.drag", line);
    return this.send(action, "io.swipe", { ...line, durationMs: input.kind === "drag" ? DRAG_HOLD_MS : 50 });
  }
}
