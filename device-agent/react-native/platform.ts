import { Hooks } from "../core/hooks.ts";
import type { Host, Platform } from "../core/platform.ts";
import { EarlyHost } from "../core/work/early-host.ts";
import { capabilities, NativeActor } from "./act/actor.ts";
import { AppRegistry, os, TurboModuleRegistry } from "./native.ts";
import { mountedRoots, onCommit } from "./react-internals.ts";
import { NativeReader } from "./read/reader.ts";
import type { View } from "./read/view.ts";
import { NativeWork } from "./work/index.ts";

/** The URLs of a development build's own requests to Metro, which no step should wait for. */
function metroRequests(): string[] {
  const script = TurboModuleRegistry.get("SourceCode")?.getConstants().scriptURL ?? "";
  const server = /^https?:\/\/[^/]+/.exec(script)?.[0];
  return server ? [`${server}/hot`, `${server}/symbolicate`] : [];
}

/** React Native, for the shared agent. Work is tracked from the start, before any test connects. */
export class NativePlatform implements Platform<View> {
  readonly platform = os;
  private readonly host = new EarlyHost({ tooling: metroRequests() });
  private readonly hooks = new Hooks();
  private readonly work: NativeWork;
  private readonly rendered: Promise<void>;

  constructor() {
    // This comes first, since it throws in a release build.
    const hasRendered = mountedRoots().length > 0;
    this.work = new NativeWork(this.host, !hasRendered);
    this.rendered = new Promise((resolve) => {
      if (hasRendered) resolve();
      else onCommit(this.hooks, () => resolve());
    });
  }

  get capabilities(): Platform<View>["capabilities"] {
    return capabilities();
  }

  name(): string {
    return AppRegistry.getAppKeys().find((key) => key !== "LogBox") ?? "React Native";
  }

  async start(host: Host): ReturnType<Platform<View>["start"]> {
    this.host.connect(host);
    await this.rendered;
    const { work } = this;
    const reader = new NativeReader(host, (view, isNew) => work.viewUpdated(view, isNew));
    work.awaitFirstScreen(() => reader.top.nodes.length === 0);
    return { reader, settler: work.settler, actor: new NativeActor(reader, work) };
  }

  stop(): void {
    this.host.connect(undefined);
    this.hooks.undo();
    this.work.settler.stop();
  }
}
