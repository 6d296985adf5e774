import type { AppError, Ask, Hello, Report } from "../protocol/messages.ts";
import type { Announcement } from "../protocol/patch.ts";
import { messageOf } from "../protocol/errors.ts";
import { toBase64 } from "../plan/base64.ts";
import type { Target } from "../plan/model.ts";
import type { Intent, Link, Lost } from "./link.ts";
import { type Delta, Mirror } from "./mirror.ts";
import { redact } from "./secrets/redact.ts";
import { Secrets } from "./secrets/secrets.ts";
import type { Semantics, Tracked } from "../protocol/node.ts";

export const MAX_NODES = 500_000;
const KEPT_ANNOUNCEMENTS = 256;
const KEPT_ERRORS = 256;

/** Called after the mirror has taken the report. `delta` comes with a patch. */
export type Listener = (report: Report | Lost, delta?: Delta) => void;

/** An element as `device.read` gives it. A property that it doesn't have is left out. */
export interface ElementData extends Omit<Semantics, "selectors" | "holds" | "cssOnly"> {
  readonly focused?: true;
}

/** A target as the language's builders give it. */
interface BuiltTarget {
  readonly kind: "target" | "check";
  readonly node: Target;
}

interface InterfaceReader {
  read(device: Device, target: BuiltTarget, extra: readonly unknown[]): Promise<ElementData[]>;
  outline(device: Device): Promise<string>;
}

let interfaceReader: InterfaceReader;

/** Reading takes the language and the reporters, which this folder can't import. Each entry point supplies it. */
export function setInterfaceReader(reader: InterfaceReader): void {
  interfaceReader = reader;
}

/** An app that heists can run on, with a live mirror of its interface. */
export class Device {
  readonly mirror = new Mirror();
  readonly secrets = new Secrets(this.mirror);
  /** The latest announcements, oldest first. */
  readonly announcements: Announcement[] = [];
  /** The latest errors and failed requests, oldest first. */
  readonly errors: AppError[] = [];
  /** Why the app can no longer be reached, once it can't. */
  lost: string | undefined;
  readonly link: Link;
  private readonly listeners = new Set<Listener>();
  private queue: Promise<unknown> | undefined;
  private lastRequest = 0;
  /** How many of the latest errors are in no receipt yet. */
  private newErrors = 0;
  /** The JSON of what the app is tracking, or undefined if it must be told again. */
  private tracked: string | undefined = JSON.stringify({ selectors: [] });
  private closing: Promise<void> | undefined;

  constructor(link: Link) {
    this.link = link;
    link.listen((report) => this.receive(report));
  }

  get hello(): Hello {
    return this.link.hello;
  }

  get closed(): boolean {
    return this.lost !== undefined;
  }

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Sends a request. `onId` is given its id first, since a direct link may answer before this returns. */
  send(ask: Ask, intent: Intent = {}, onId?: (id: number) => void): void {
    const id = ++this.lastRequest;
    onId?.(id);
    if (this.closed) return;
    if (ask.type === "act" && ask.input.kind === "takeScreenshot" && this.link.screenshot)
      void this.actAsScreenshot(id, ask);
    else this.link.send({ ...ask, id }, intent);
  }

  /** Has the app report what a run needs beyond the accessibility tree. Nothing is sent if it already does. */
  track(tracked: Tracked): void {
    const json = JSON.stringify(tracked);
    if (json === this.tracked || this.closed) return;
    this.tracked = json;
    this.link.track?.(tracked);
  }

  /** The errors that have come since the last call. */
  takeNewErrors(): AppError[] {
    const errors = this.errors.slice(Math.max(0, this.errors.length - this.newErrors));
    this.newErrors = 0;
    return errors;
  }

  /** Runs `work` when all earlier work has ended, so that two heists never interleave. */
  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue ? this.queue.then(work) : work();
    const release = (): void => {
      if (this.queue === queue) this.queue = undefined;
    };
    const queue = result.then(release, release);
    this.queue = queue;
    return result;
  }

  /** The matches of a target once the app has settled, in reading order, as plain data with secrets masked. */
  read(target: BuiltTarget, ...extra: never[]): Promise<ElementData[]> {
    return interfaceReader.read(this, target, extra);
  }

  /** The interface as text, once the app has settled. */
  outline(): Promise<string> {
    return interfaceReader.outline(this);
  }

  /** A copy of any JSON with this device's secrets masked. */
  redact<Value>(value: Value): Value {
    return redact(value, this.secrets);
  }

  /** A PNG of the screen, with every element that holds a secret painted over. */
  async screenshot(still = false): Promise<Uint8Array> {
    if (!this.link.screenshot) throw new Error(`This ${this.hello.platform} device can't take screenshots.`);
    const nodes = this.secrets.isEmpty ? [] : [...this.mirror.all()];
    return this.link.screenshot(
      nodes.filter((node) => this.secrets.isShownBy(node)).map(({ id }) => id),
      still,
    );
  }

  /** Leaves the app as it was. A run that is under way fails as `connectionLost`. */
  close(): Promise<void> {
    this.receive({ type: "lost", reason: "The device was closed." });
    return (this.closing ??= this.link.close());
  }

  private async actAsScreenshot(id: number, { strictness, withinMs }: Extract<Ask, { type: "act" }>): Promise<void> {
    try {
      const png = await this.screenshot();
      if (id !== this.lastRequest) return;
      this.receive({ type: "begin", id });
      this.receive({ type: "acted", id, result: toBase64(png) });
      this.link.send({ type: "settle", id, strictness, withinMs }, {});
    } catch (error) {
      this.receive({ type: "refused", id, kind: "unsupported", reason: messageOf(error) });
    }
  }

  private receive(report: Report | Lost): void {
    if (this.closed) return;
    if (report.type === "lost") this.lost = report.reason;
    if (report.type === "invalidSelector") this.tracked = undefined;
    if (report.type === "error") {
      if (this.errors.push(report) > KEPT_ERRORS) this.errors.shift();
      this.newErrors++;
    }
    let delta: Delta | undefined;
    try {
      if (report.type === "patch") delta = this.mirror.apply(report);
      if (delta && this.mirror.size > MAX_NODES)
        throw new Error(`The interface is over the limit of ${MAX_NODES} elements.`);
    } catch (error) {
      this.receive({ type: "lost", reason: messageOf(error) });
      // A failure to close isn't lost: the owner's own `close()` returns the same promise.
      return void this.close().catch(() => {});
    }
    if (delta) {
      this.secrets.observe(delta);
      this.announcements.push(...delta.announcements.slice(-KEPT_ANNOUNCEMENTS));
      this.announcements.splice(0, this.announcements.length - KEPT_ANNOUNCEMENTS);
    }
    if (["settled", "begin", "pending"].includes(report.type)) this.secrets.mirrorIsCurrent();
    for (const listener of this.listeners) listener(report, delta);
  }
}
