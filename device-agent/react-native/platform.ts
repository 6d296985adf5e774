import { messageOf } from "../core/agent.ts";
import { Hooks } from "../core/hooks.ts";
import type { Host, Platform, Settler } from "../core/platform.ts";
import { capabilities, NativeActor } from "./act/actor.ts";
import { errorUtils } from "./act/events.ts";
import { AppRegistry, os } from "./native.ts";
import { devToolsHook, mountedRoots } from "./read/fiber.ts";
import { NativeReader } from "./read/reader.ts";
import type { View } from "./read/view.ts";
import { NativeWork } from "./work.ts";

/** React Native, for the shared agent. Work is tracked from the start, before any test connects. */
export class NativePlatform implements Platform<View> {
  readonly platform = os;
  readonly capabilities = capabilities;
  private host: Host | undefined;
  private readonly hooks = new Hooks();
  private readonly work: NativeWork;
  private readonly rendered: Promise<void>;
  /** What the app last threw before any test connected, which may be why it shows nothing. */
  private earlyError: string | undefined;

  constructor() {
    const hook = devToolsHook();
    const host = (): Host | undefined => this.host;
    this.work = new NativeWork({
      firstId: 1,
      get backgroundRequests() {
        return host()?.backgroundRequests ?? [];
      },
      changed: () => host()?.changed(),
      flush: () => host()?.flush(),
      error: (message) => host()?.error(message),
    });
    this.rendered = new Promise((resolve) => {
      if (mountedRoots().length > 0) resolve();
      else this.hooks.after(hook, "onCommitFiberRoot", () => resolve());
    });
    this.watchErrors();
  }

  name(): string {
    return AppRegistry.getAppKeys().find((key) => key !== "LogBox") ?? "React Native";
  }

  async start(host: Host): ReturnType<Platform<View>["start"]> {
    this.host = host;
    await this.rendered;
    if (this.earlyError) host.error(this.earlyError);
    this.earlyError = undefined;
    const { work } = this;
    const { tracker } = work;
    const reader = new NativeReader(host, ({ kind, props }) => {
      if (kind === "modal" || props["onLayout"] || props["autoFocus"]) work.expectNativeEvents();
    });
    const settler: Settler = {
      begin: () => tracker.begin(),
      settled: (rigour, withinMs, live) => tracker.settled(rigour, withinMs, live),
      pending: () => tracker.pending(),
      inBackground: () => tracker.inBackground(),
      rest: () => tracker.rest(),
      // The tracker outlives a connection.
      stop: () => tracker.rest(),
    };
    return { reader, settler, actor: new NativeActor(reader, work) };
  }

  stop(): void {
    this.host = undefined;
    this.hooks.undo();
    this.work.tracker.stop();
  }

  private watchErrors(): void {
    const utils = errorUtils();
    const previous = utils.getGlobalHandler();
    const handler: typeof previous = (error, fatal) => {
      if (this.host) this.host.error(messageOf(error));
      else this.earlyError = messageOf(error);
      previous(error, fatal);
    };
    utils.setGlobalHandler(handler);
    this.hooks.onUndo(() => {
      if (utils.getGlobalHandler() === handler) utils.setGlobalHandler(previous);
    });
  }
}
