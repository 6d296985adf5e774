import { clearTimeout, setTimeout } from "node:timers";
import { clock } from "../../clock/real.ts";
import type { Link, Lost } from "../../runtime/link.ts";
import type { Greeting, NextDocument } from "../../protocol/envelope.ts";
import { type Hello, isPhone, type Report, type Request } from "../../protocol/messages.ts";
import type { Ending, Peer } from "../../wire/peer.ts";
import { IdBlocks, Relay, type LinkOptions, type Receiver } from "../relay.ts";
import type { Tracked } from "../../protocol/node.ts";

/** How long to wait for a next agent when the tab may have closed: a close and a reload look alike until one dials. */
const BRIEF_WAIT_MS = 800;
/** How long to wait for a next agent when a page is known to be loading, or when no heist is running. */
const LONG_WAIT_MS = 10_000;

const NO_AGENT = "The page navigated, and no agent connected from the new one.";
const CLOSED = "The page was closed, or left for one with no agent.";

interface Absence {
  readonly since: number;
  readonly next: NextDocument;
  readonly reason: string;
}

/** One tab or native app, through each of the sockets that its agents open in turn. */
export class SocketLink implements Link {
  hello: Hello;
  readonly eager = true;
  tab: string;
  ended = false;
  /** Called when the app comes back, and when the link ends. */
  onChange: () => void = () => {};
  private readonly relay: Relay;
  private receive: Receiver | undefined;
  private successor: Peer | undefined;
  private absence: Absence | undefined;
  private timer: NodeJS.Timeout | undefined;
  private running = false;

  constructor(
    private peer: Peer,
    { tab, ...hello }: Greeting,
    options: LinkOptions,
  ) {
    this.hello = hello;
    this.tab = tab;
    this.relay = new Relay(new IdBlocks(options), (report) => this.deliver(report));
  }

  get connected(): boolean {
    return !this.ended && !this.absence;
  }

  /** Whether a new agent could belong to this link although it gives another tab name, as after a move to another origin or a native reload. */
  expects({ platform, name }: Greeting): boolean {
    const alike = platform === this.hello.platform && (!this.isNative || name === this.hello.name);
    return alike && !this.ended && this.absence !== undefined && this.absence.next !== "unlikely";
  }

  /** A native app sends no `leaving` before it reloads, and forgets its tab name. */
  private get isNative(): boolean {
    return isPhone(this.hello);
  }

  listen(receive: Receiver): void {
    this.receive = receive;
    this.use(this.peer);
  }

  /** Switches to the tab's next agent, after the last one's remaining messages have been read. */
  adopt(peer: Peer, { tab, ...hello }: Greeting): void {
    this.hello = hello;
    this.tab = tab;
    if (this.absence) return this.use(peer);
    this.successor?.close();
    this.successor = peer;
    this.after(BRIEF_WAIT_MS, () => this.depart({ how: "left", reason: NO_AGENT }, "unlikely"));
  }

  track(tracked: Tracked): void {
    this.relay.tell({ type: "track", tracked });
  }

  send(request: Request): void {
    if (this.ended) return;
    const { absence, running } = this;
    this.running = request.type !== "rest";
    if (absence && request.type === "pending" && clock.now() - absence.since > BRIEF_WAIT_MS) {
      return this.lose(absence.reason);
    }
    if (absence?.next === "unlikely" && this.running && !running) this.loseAfter(BRIEF_WAIT_MS, absence);
    this.relay.send(request);
  }

  close(): Promise<void> {
    if (!this.ended) {
      this.ended = true;
      clearTimeout(this.timer);
      this.peer.close();
      this.successor?.close();
      this.onChange();
    }
    return Promise.resolve();
  }

  lose(reason: string): void {
    this.deliver({ type: "lost", reason });
  }

  private use(peer: Peer): void {
    clearTimeout(this.timer);
    this.peer = peer;
    this.absence = this.successor = undefined;
    let foretold: NextDocument = this.isNative ? "coming" : "unlikely";
    peer.onEnd = (ending) => this.depart(ending, foretold);
    peer.onMessage = (message) => {
      this.relay.receive(message);
      if (message.type === "interrupted") foretold = message.next ?? foretold;
      if (message.type !== "leaving") return;
      this.depart({ how: "left", reason: message.next === "coming" ? NO_AGENT : CLOSED }, message.next);
    };
    this.relay.arrive((message) => peer.send(message));
    this.onChange();
  }

  private depart({ how, reason }: Ending, next: NextDocument): void {
    // What happened while the socket was down is unknown, so no verdict may span it.
    if (how === "faulty" || (how === "dropped" && this.running && !this.successor)) return this.lose(reason);
    this.peer.close();
    if (this.successor && !this.successor.ended) return this.use(this.successor);
    this.absence = { since: clock.now(), next, reason };
    this.relay.suspend();
    this.loseAfter(this.running && next !== "coming" ? BRIEF_WAIT_MS : LONG_WAIT_MS, this.absence);
  }

  private loseAfter(ms: number, { reason }: Absence): void {
    this.after(ms, () => this.lose(reason));
  }

  private after(ms: number, run: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(run, ms).unref();
  }

  private deliver(report: Report | Lost): void {
    if (this.ended) return;
    if (report.type === "lost") void this.close();
    this.receive?.(report);
  }
}
