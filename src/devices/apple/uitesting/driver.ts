import * as z from "zod";
import type { Capability, Input } from "../../../protocol/input.ts";
import { type Hello, PROTOCOL_VERSION } from "../../../protocol/messages.ts";
import { isBullets, type Item, type Sample } from "../capture.ts";
import { type Dialling, type Driver, type Endpoint, sleep, type ActionContext } from "../driver.ts";
import { decode, malformed, ElementNotReady, parseJson, StepRefused, Unreachable } from "../errors.ts";
import { HttpClient } from "../http.ts";
import type { Fact } from "../unknown.ts";
import { axNode, firstWithIdentifier, readTree, type Source } from "./tree.ts";

/** The bridge reads 65,536 bytes once, headers included. */
const MAX_BODY_BYTES = 65_000;
const SCROLL_PIXELS = 400;
const ADVICE = "Call UITestingBridge.start() in the app, and check its port.";

/** `swipe` is left out: the bridge drags from the middle of the screen, wherever the element is. */
const actions: readonly Capability[] = ["activate", "typeText", "tap", "longPress", "scroll", "takeScreenshot"];

/** The bridge sends no states, and no value that isn't a string, such as a checkbox's or a slider's. */
const neverReported: readonly Fact[] = [
  "hint",
  "customContent",
  "rotors",
  "notEnabled",
  "selected",
  "expanded",
  "collapsed",
];
const withValue: readonly Fact[] = [...neverReported, "value", "checked", "mixed"];
const numericRoles = new Set(["checkbox", "radio", "slider", "spinbutton", "progressbar"]);

const outcome = z.object({ success: z.boolean(), message: z.string() });
const picture = z.object({ image: z.string() });

class UITesting implements Driver<Source> {
  readonly hello: Hello;
  readonly paceMs = 50;
  readonly screenshot: Driver<Source>["screenshot"];
  private lastTree = "";
  private root: Source | undefined;

  constructor(
    private readonly http: HttpClient,
    name: string,
    acts: boolean,
  ) {
    this.hello = {
      protocol: PROTOCOL_VERSION,
      platform: "macOS",
      name,
      capabilities: acts ? actions : [],
      sampled: true,
    };
    if (!acts) return;
    this.screenshot = async () => ({ png: Buffer.from((await this.ask(picture, "/screenshot")).image, "base64") });
  }

  async observe(ms: number): Promise<Sample<Source>[]> {
    if (ms > 0) await sleep(ms);
    const { text } = await this.http.send("/ax-tree");
    if (text === this.lastTree) return [];
    this.root = decode(axNode, parseJson(text, this.http.name), this.http.name);
    this.lastTree = text;
    return [{ capture: readTree(this.root) }];
  }

  readonly unknownFacts = ({ semantics }: Item<Source>): readonly Fact[] =>
    numericRoles.has(semantics.role) ? withValue : neverReported;

  async act(action: ActionContext<Source>): Promise<void> {
    const { input } = action;
    const before = action.subject();
    const body = JSON.stringify(await this.lower(action, input));
    if (Buffer.byteLength(body) > MAX_BODY_BYTES) throw new StepRefused("The text is too long for UITestingBridge.");
    action.commit();
    const { success, message } = await this.ask(outcome, "/action", body);
    const missing = message.startsWith("Element not found");
    if (!success)
      throw new StepRefused(`UITestingBridge could not do it: ${message}`, missing ? "elementNotFound" : undefined);
    action.begin();
    if (input.kind !== "typeText" || !before) return;
    // The bridge reports success even when the field ignores the new value, so the value is checked.
    await action.look();
    const [was, now] = [before.semantics, action.tree.get(before.id)?.semantics];
    const unchanged = now && now.value === was.value && !now.secret;
    if (unchanged && !(input.replace && input.text === (was.value ?? ""))) {
      throw new StepRefused("UITestingBridge reported success, but the field's value did not change.");
    }
  }

  close(): void {
    this.http.close();
  }

  private async ask<Schema extends z.ZodType>(schema: Schema, path: string, body?: string): Promise<z.output<Schema>> {
    const { status, text } = await this.http.send(path, body);
    // Error bodies are not always valid JSON.
    if (status !== 200) throw new StepRefused(`UITestingBridge answered ${status}: ${text.slice(0, 200)}`);
    return decode(schema, parseJson(text, this.http.name), this.http.name);
  }

  private async lower(action: ActionContext<Source>, input: Input): Promise<object> {
    const { semantics } = action.subject() ?? {};
    if ("at" in input && input.at) {
      if (input.kind === "tap" && "point" in input.at) return { tapCoordinate: input.at.point };
      throw new StepRefused("UITestingBridge can't aim inside an element, or hold at a point.");
    }
    switch (input.kind) {
      case "activate":
      case "tap":
        if (!semantics?.actions) throw new StepRefused("UITestingBridge can press only a control.");
        return { tap: { identifier: await this.identify(action) } };
      case "longPress":
        return { longPress: { identifier: await this.identify(action), duration: input.durationMs / 1000 } };
      case "typeText": {
        if (!semantics?.actions?.includes("typeText"))
          throw new StepRefused("UITestingBridge needs a text field as `into`.");
        if (isBullets(semantics.value ?? "") && !input.replace) {
          throw new StepRefused("UITestingBridge can't add to a secure field. Use `replace`.");
        }
        // The bridge always replaces.
        const text = input.replace ? input.text : (semantics.value ?? "") + input.text;
        return { typeText: { identifier: await this.identify(action), text } };
      }
      case "scroll":
        if (semantics) throw new StepRefused("UITestingBridge scrolls what is under the pointer, and takes no target.");
        return { scroll: { direction: input.direction, amount: SCROLL_PIXELS } };
      default:
        throw new StepRefused(`UITestingBridge doesn't support ${input.kind}.`);
    }
  }

  /** The bridge takes the first element with an identifier, and looks deeper for it than its tree goes. */
  private async identify(action: ActionContext<Source>): Promise<string> {
    const item = action.subject();
    const identifier = item?.source.identifier;
    if (!item || !identifier) {
      throw new StepRefused(
        "UITestingBridge finds elements only by identifier. Give this one an accessibilityIdentifier.",
      );
    }
    const { text } = await this.http.send(`/ax-tree/element?id=${encodeURIComponent(identifier)}`);
    // The bridge puts the identifier in this error unescaped, so it may not be JSON.
    if (text.startsWith('{"error"')) throw new ElementNotReady();
    const found = decode(axNode, parseJson(text, this.http.name), this.http.name);
    const same = (["role", "label", "title", "value"] as const).every((key) => found[key] === item.source[key]);
    if (same && this.root && firstWithIdentifier(this.root, identifier) === item.source) return identifier;
    throw new StepRefused(
      `Another element also has the identifier "${identifier}", and UITestingBridge would take that one.`,
    );
  }
}

async function greet(endpoint: Endpoint, { timeoutMs, signal }: Dialling): Promise<Driver<Source>> {
  const http = new HttpClient("UITestingBridge", endpoint, ADVICE);
  return http.opening(signal, async () => {
    const { status, text } = await http.send("/ax-tree", undefined, timeoutMs);
    if (status !== 200) throw malformed(http.name, `status ${status}`);
    const root = axNode.safeParse(parseJson(text, http.name)).data;
    if (!root) {
      const reason = `${http.name} sends no element tree, as it does only on macOS.`;
      throw new Unreachable("request.unsupported", reason, "On iOS, use TheInsideJob or ControlKit.");
    }
    // A bridge that has actions answers this GET with 405. An older one has no such path, and answers 404.
    const acts = (await http.send("/action", undefined, timeoutMs)).status === 405;
    return new UITesting(http, root.title ?? "UITestingBridge", acts);
  });
}

/** The bridge listens on IPv6 alone, which a person who writes 127.0.0.1 can't know. */
export function openUITesting(endpoint: Endpoint, dialling: Dialling): Promise<Driver<Source>> {
  return greet(endpoint, dialling).catch((error: unknown) => {
    const refused = error instanceof Unreachable && error.code === "connection.endpoint_unreachable";
    if (!refused || !["localhost", "127.0.0.1"].includes(endpoint.host)) throw error;
    return greet({ ...endpoint, host: "::1" }, dialling);
  });
}
