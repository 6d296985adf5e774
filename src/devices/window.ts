import { Agent, helloOf } from "../../device-agent/core/agent.ts";
import { Hooks } from "../../device-agent/core/hooks.ts";
import { offerInspect } from "../../device-agent/dom/console.ts";
import { WebPlatform, type AppWindow } from "../../device-agent/dom/platform.ts";
import type { Link } from "../runtime/link.ts";
import type { Hello, Request } from "../protocol/messages.ts";
import type { InputDriver } from "../protocol/real-input.ts";
import { IdBlocks, Relay, type LinkOptions, type Receiver } from "./relay.ts";
import type { Tracked } from "../protocol/node.ts";

/** An agent in a window of this process, reached by direct calls. */
export class WindowLink implements Link {
  readonly hello: Hello;
  readonly eager = true;
  private readonly hooks = new Hooks();
  private readonly agent: Agent;
  private readonly relay: Relay;
  private receive: Receiver | undefined;

  constructor(window: AppWindow, options: LinkOptions, input?: InputDriver) {
    this.relay = new Relay(new IdBlocks(options), (report) => this.receive?.(report), false);
    const platform = new WebPlatform(window, { input });
    this.hello = helloOf(platform);
    this.agent = new Agent(platform, (messages) => messages.forEach((message) => this.relay.receive(message)));
    this.hooks.onUndo(() => {
      this.agent.pause();
      platform.stop();
    });
    offerInspect(window, this.hooks);
    // Closing a real browser's window ends the test that runs in it, so only an emulated one needs this hook.
    if (platform.platform === "web") return;
    this.hooks.method(window, "close", (proceed) => {
      const { receive } = this;
      void this.close();
      receive?.({ type: "lost", reason: "The window was closed." });
      proceed();
    });
  }

  listen(receive: Receiver): void {
    this.receive = receive;
    this.relay.arrive((message) => this.agent.receive(message));
  }

  track(tracked: Tracked): void {
    this.relay.tell({ type: "track", tracked });
  }

  send(request: Request): void {
    if (this.receive) this.relay.send(request);
  }

  close(): Promise<void> {
    this.receive = undefined;
    this.hooks.undo();
    return Promise.resolve();
  }
}
