import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { Device } from "../../runtime/device.ts";
import type { Greeting } from "../../protocol/envelope.ts";
import { Bridge } from "../../wire/bridge.ts";
import type { GateOptions } from "../../wire/gate.ts";
import type { Peer } from "../../wire/peer.ts";
import { backgroundRequestsOf, type LinkOptions } from "../relay.ts";
import { SocketLink } from "./link.ts";

export interface DeviceRegistryOptions extends GateOptions, LinkOptions {
  /** A new tab or app has connected. */
  onDevice?(device: Device, request: IncomingMessage): void;
  /** `devices()` may have changed. */
  onChange?(): void;
  onRefusal?(reason: string): void;
}

/** Gives each tab or app that dials in one device, which it keeps across reloads. */
export class DeviceRegistry {
  private readonly bridge: Bridge;
  private readonly links = new Map<SocketLink, Device>();

  constructor(private readonly options: DeviceRegistryOptions) {
    // A bad setting is refused now, not when the first agent dials.
    backgroundRequestsOf(options);
    this.bridge = new Bridge({ ...options, onPeer: (...call) => this.connect(...call) });
  }

  /** Call from an HTTP server's `upgrade` event. */
  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.bridge.handleUpgrade(request, stream, head);
  }

  /** The devices whose agent is connected now, oldest first. */
  devices(): Device[] {
    return [...this.links].flatMap(([link, device]) => (link.connected ? [device] : []));
  }

  close(): void {
    for (const link of this.links.keys()) link.lose("The listener was closed.");
    this.bridge.close();
  }

  private connect(peer: Peer, greeting: Greeting, request: IncomingMessage): void {
    const links = [...this.links.keys()];
    const expecting = links.filter((link) => link.expects(greeting));
    const known = links.find((link) => link.tab === greeting.tab) ?? (expecting.length === 1 && expecting[0]);
    if (known) return known.adopt(peer, greeting);

    const link = new SocketLink(peer, greeting, this.options);
    const device = new Device(link);
    this.links.set(link, device);
    link.onChange = () => {
      if (link.ended) this.links.delete(link);
      this.options.onChange?.();
    };
    this.options.onDevice?.(device, request);
    link.onChange();
  }
}
