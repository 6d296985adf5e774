import * as z from "zod";
import type { Intent } from "../../../runtime/link.ts";
import type { Capability, Direction, Input, Point, Spot } from "../../../protocol/input.ts";
import { type Hello, PROTOCOL_VERSION } from "../../../protocol/messages.ts";
import { centreOf, holds, type Item, type Moment } from "../capture.ts";
import { type Driver, expects, type Search, sleep, type Stage, type Turn } from "../driver.ts";
import { decode, Refusal } from "../errors.ts";
import { lowerKey } from "./keys.ts";
import { moveFocus } from "./remote.ts";
import type { Runner } from "./runner.ts";
import { Scroller } from "./scroll.ts";
import { searchLists } from "./search.ts";
import { dump, identifierOf, readDump, type Reading, type Source, typeOf, unescaped } from "./tree.ts";

const SWIPE_POINTS = 200;
/** Long enough for iOS to lift what is being dragged. */
const DRAG_HOLD_MS = 600;
const BACKSPACE = "\b";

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
  /** This platform's way to tap a point. */
  private readonly pointer: string | undefined;
  private reading: Reading | undefined;
  private lastDump = "";

  constructor(private readonly runner: Runner) {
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
      takeScreenshot: has("screenshot"),
    };
    const capabilities = (Object.keys(can) as Capability[]).filter((name) => can[name]);
    const name = runner.bundleId ?? "ControlKit";
    this.hello = { protocol: PROTOCOL_VERSION, platform: runner.platform, name, capabilities, sampled: true };
    if (!can.takeScreenshot) return;
    this.screenshot = async () => {
      const { png } = decode(picture, runner.resultOf(await runner.send("screenshot")), runner.http.name);
      return { png: Buffer.from(png, "base64"), area: this.reading?.window };
    };
  }

  async observe(ms: number): Promise<Moment<Source>[]> {
    const { runner } = this;
    if (!runner.bundleId) {
      throw new Refusal(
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

  async act(turn: Turn<Source>): Promise<void> {
    const { input } = turn;
    const send = (method: string, params: object): Promise<void> => this.send(turn, method, params);
    switch (input.kind) {
      case "activate":
        return this.activate(turn);
      case "reveal":
        await this.reach(turn);
        return;
      case "typeText":
        return this.type(turn, input);
      case "tap":
        return send(this.pointer ?? "io.tap", this.pointOf(input.at, await this.reach(turn)));
      case "swipe":
      case "drag":
        return this.stroke(turn, input, await this.reach(turn));
      case "scroll": {
        const list = turn.subject() ?? turn.tree.exposed().find(({ semantics }) => semantics.scrollable);
        if (!list) throw new Refusal("Nothing on the screen scrolls.", "elementNotFound");
        const [{ x, y }, { rect }] = [headings[input.direction], list.source];
        turn.commit();
        return this.scroller.scroll(rect, { x: x * rect.width, y: y * rect.height });
      }
      case "dismiss":
        return send(...lowerKey(this.runner, "Escape"));
      case "press": {
        const call = lowerKey(this.runner, input.key);
        const item = turn.subject();
        if (this.runner.platform === "tvOS") await this.reach(turn);
        else if (item && item !== turn.tree.focus) {
          if (!isField(item)) throw new Refusal("ControlKit can give focus only to a text field.");
          await this.activate(turn);
        }
        return send(...call);
      }
      default:
        throw new Refusal(`ControlKit doesn't support ${input.kind}.`);
    }
  }

  search(stage: Stage<Source>, scopes: readonly Item<Source>[] | undefined, intent: Intent): Search {
    return searchLists(this.scroller, stage, scopes, expects(intent, "count"));
  }

  close(): void {
    this.runner.http.close();
  }

  private async send(turn: Turn<Source>, method: string, params: object): Promise<void> {
    turn.commit();
    await this.runner.perform(method, params);
    turn.begin();
  }

  private async reach(turn: Turn<Source>): Promise<Item<Source> | undefined> {
    const item = turn.subject();
    if (item && this.runner.platform !== "tvOS") return this.scroller.reveal(turn, item);
    await moveFocus(this.runner, turn);
    return turn.subject();
  }

  private pointOf(spot: Spot | undefined, item: Item<Source> | undefined): Point {
    const point = spot && "point" in spot ? spot.point : item && centreOf(item.source.rect, spot?.unit);
    const window = this.runner.platform === "macOS" ? undefined : this.reading?.window;
    if (point && (!window || holds(window, point))) return point;
    throw new Refusal("The point is off the screen, and ControlKit would touch the nearest edge instead.");
  }

  /** `ui.tap` checks that nothing covers the element, so it is used wherever it can name exactly that one. */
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

  private async activate(turn: Turn<Source>): Promise<void> {
    const item = await this.reach(turn);
    if (!this.pointer) return this.send(turn, "io.button", { button: "select" });
    const name = item && this.naming(item);
    return name ? this.send(turn, "ui.tap", name) : this.send(turn, this.pointer, this.pointOf(undefined, item));
  }

  private async type(turn: Turn<Source>, { text, replace }: Extract<Input, { kind: "typeText" }>): Promise<void> {
    const named = turn.subject();
    if (named && !isField(named)) throw new Refusal("The element takes no text.");
    const field = (): Item<Source> | undefined => (named ? turn.tree.get(named.id) : turn.tree.focus);
    const keyboard = (): boolean => this.reading?.bars.some(({ type }) => type === "Keyboard") ?? false;
    // Typing with no focus is an XCTest failure, which ends the runner.
    const ready = (): boolean => {
      const { focus } = turn.tree;
      return isField(focus) ? !named || focus?.id === named.id : keyboard();
    };
    if (named && (named !== turn.tree.focus || this.runner.platform === "tvOS")) {
      await this.activate(turn);
      await turn.look();
      // macOS has no keyboard to show, and a click always focuses a field.
      while (!ready() && this.runner.platform !== "macOS") await turn.look(undefined, this.paceMs);
    } else if (!ready()) throw new Refusal("No text field has focus.", "elementNotFound");

    if (replace && !field()) throw new Refusal("The field's text can't be read, so it can't be replaced. Give `into`.");
    const old = replace ? field()?.semantics.value : undefined;
    if (old) {
      if (this.runner.has("io.key")) await this.send(turn, ...lowerKey(this.runner, "Meta+a"));
      await this.send(turn, "io.text", { text: BACKSPACE.repeat(old.length) });
      await turn.look();
      if (field()?.semantics.value) throw new Refusal("Deleting did not empty the field, so nothing was typed.");
    }
    if (text !== "") await this.send(turn, "io.text", { text });
  }

  private stroke(
    turn: Turn<Source>,
    input: Extract<Input, { kind: "swipe" | "drag" }>,
    item?: Item<Source>,
  ): Promise<void> {
    const { to } = input;
    const start = this.pointOf(input.from, item);
    const end =
      to && "direction" in to
        ? { x: start.x + headings[to.direction].x * SWIPE_POINTS, y: start.y + headings[to.direction].y * SWIPE_POINTS }
        : this.pointOf(to, turn.onto() ?? item);
    if (input.durationMs !== undefined) throw new Refusal("ControlKit can't set how long a stroke takes.");
    const line = { x1: start.x, y1: start.y, x2: end.x, y2: end.y };
    if (this.runner.has("io.drag")) return this.send(turn, "io.drag", line);
    return this.send(turn, "io.swipe", { ...line, durationMs: input.kind === "drag" ? DRAG_HOLD_MS : 50 });
  }
}
