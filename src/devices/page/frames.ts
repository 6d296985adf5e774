import { clock } from "../../clock/real.ts";
import { LiveRequest } from "../../../device-agent/core/live-request.ts";
import type { ActRequest } from "../../../device-agent/core/platform.ts";
import type { Lost } from "../../runtime/link.ts";
import type { ToAgent } from "../../protocol/envelope.ts";
import type { Ask, Reply, Report, Request, Strictness } from "../../protocol/messages.ts";
import type { NodeId } from "../../protocol/node.ts";
import type { Patch } from "../../protocol/patch.ts";
import { blockOf, Relay, type IdBlocks, type Receiver } from "../relay.ts";
import { PatchMerger } from "./patch-merger.ts";
import { FrameSubtree } from "./frame-subtree.ts";
import { ignore } from "./injection.ts";
import { AgentClient } from "./agent-client.ts";

interface Child {
  readonly tree: FrameTree;
  readonly client: AgentClient;
  readonly subtree: FrameSubtree;
  readonly locate: () => Promise<NodeId | undefined>;
  /** The frame had sent no tree when a deadline passed, so later steps don't wait for it. */
  late?: boolean;
}

type Asked<Type> = Extract<Request, { type: Type }>;

/** Makes a document and its cross-origin frames, which have an agent each, answer requests as if they had one agent. */
export class FrameTree {
  readonly relay: Relay;
  private readonly own: AgentClient;
  private readonly children = new Map<FrameTree, Child>();
  private merger = new PatchMerger();
  private readonly searched = new Map<AgentClient, "complete" | "bounded">();
  private locating: Promise<unknown> = Promise.resolve();
  private readonly live = new LiveRequest();
  private changes = 0;

  constructor(
    private readonly blocks: IdBlocks,
    private readonly deliver: Receiver,
  ) {
    this.relay = new Relay(blocks, (report) => this.receive(report));
    this.own = new AgentClient((request) => this.relay.send(request));
  }

  arrive(post: (message: ToAgent) => void): void {
    this.merger = new PatchMerger();
    for (const tree of this.children.keys()) this.drop(tree);
    this.relay.arrive(post);
  }

  /** `locate` finds the frame's node in this document. */
  add(locate: Child["locate"]): FrameTree {
    const tree = new FrameTree(this.blocks, (report) => this.receive(report, child));
    const child: Child = {
      tree,
      locate,
      client: new AgentClient((request) => tree.send(request)),
      subtree: new FrameSubtree(),
    };
    this.children.set(tree, child);
    this.merger.subtrees.add(child.subtree);
    this.find(child);
    return tree;
  }

  remove(tree: FrameTree): void {
    const child = this.children.get(tree);
    if (!child) return;
    this.drop(tree);
    this.emit(this.merger.remove(child.subtree));
  }

  /** Sends a message that gets no reply to this document's agent and to those of all its frames. */
  tell(message: ToAgent): void {
    this.relay.tell(message);
    for (const tree of this.children.keys()) tree.tell(message);
  }

  send(request: Request): void {
    this.live.start(request);
    for (const client of this.clients([...this.children.values()])) {
      const cancel = client.busy && this.children.size > 0;
      if (request.type === "rest" || cancel) void client.ask({ type: request.type === "rest" ? "rest" : "sync" });
    }
    if (request.type !== "scan" && request.type !== "sync") this.searched.clear();
    if (request.type === "rest") return;
    void this.answer(request).then((reply) => {
      if (this.live.is(request)) this.deliver({ ...reply, id: request.id });
    });
  }

  private async answer(request: Exclude<Request, { type: "rest" }>): Promise<Reply> {
    const { id } = request;
    if (request.type === "act") return this.act(request);
    if (request.type === "scan") return this.scan(request);
    if (request.type === "settle") {
      const deadline = clock.now() + request.withinMs;
      const own = await this.own.ask(request);
      return { ...own, ...(await this.settleTogether(request, request.strictness, deadline)) };
    }
    const loading = request.type === "pending" ? this.awaited().filter(({ subtree }) => !subtree.hasTree) : [];
    for (const child of loading) child.late = true;
    const replies = await this.askAll(request, this.shown());
    if (request.type === "hidden") {
      return { id, type: "hidden", nodes: replies.flatMap((reply) => (reply.type === "hidden" ? reply.nodes : [])) };
    }
    if (request.type !== "pending") return { id, type: "settled" };
    const work = replies.flatMap((reply) => (reply.type === "pending" ? reply.work : []));
    return { id, type: "pending", work: [...work, ...loading.map(() => "a frame's load")] };
  }

  private async act(request: ActRequest): Promise<Reply> {
    const { id, node, onto } = request;
    // An eager action relies on the agent seeing that the app is quiet, and no agent sees into another's frame.
    if (request.eager && this.children.size > 0) return { id, type: "stale" };
    const deadline = clock.now() + request.withinMs;
    const ownerOf = (each: NodeId): Child | undefined => this.shown().find(({ subtree }) => subtree.has(each));
    const child = node === undefined ? this.focusedFor(request) : ownerOf(node);
    if (onto !== undefined && ownerOf(onto) !== child) {
      return { id, type: "refused", kind: "unsupported", reason: "A drag can't cross into a frame of another origin." };
    }
    const others = this.shown().filter((each) => each !== child);
    if (child || others.length > 0) {
      // Frames talk by messages, so the work that an action begins may run in any of them.
      const join = { type: "join", standAside: node !== undefined && onto === undefined } as const;
      if (child) this.relay.tell(join);
      for (const { tree } of others) tree.tell(join);
      await this.askAll({ type: "sync" }, others);
      if (!this.live.is(request)) return { id, type: "stale" };
    }
    const reply = await (child?.client ?? this.own).ask(request, (progress) => this.deliver({ ...progress, id }));
    if (reply.type !== "settled") return reply;
    if (child && this.live.is(request))
      await this.own.ask({ type: "settle", strictness: request.strictness, withinMs: 0 });
    return { ...reply, ...(await this.settleTogether(request, request.strictness, deadline)) };
  }

  /** Each agent's work may wake another's, so all are asked until a round brings no change. */
  private async settleTogether(request: Request, strictness: Strictness, deadline: number): Promise<Reply> {
    const settle = (): Ask => ({ type: "settle", strictness, withinMs: Math.max(0, deadline - clock.now()) });
    let changes: number | undefined;
    while (this.children.size > 0 && changes !== this.changes) {
      await this.locating;
      changes = this.changes;
      if (this.live.is(request)) await Promise.all(this.awaited().map(({ client }) => client.ask(settle())));
      if (!this.live.is(request)) break;
      await this.own.ask(settle());
    }
    return { id: request.id, type: "settled" };
  }

  private async scan({ id, scopes, obscured, onlyScrolled }: Asked<"scan">): Promise<Reply> {
    const asks = new Map<AgentClient, readonly NodeId[] | undefined>();
    const own = scopes?.filter((scope) => blockOf(scope) === this.relay.block);
    if (own?.length !== 0) asks.set(this.own, own);
    for (const { client, subtree } of this.shown()) {
      const inside = scopes?.filter((scope) => subtree.has(scope));
      // A frame with no scope inside it is searched whole, since a scope in this document may contain it.
      if (inside?.length || own?.length !== 0) asks.set(client, inside?.length ? inside : undefined);
    }
    const rows = await Promise.all(
      [...asks].map(async ([client, within]) => {
        if (this.searched.has(client)) return [];
        const reply = await client.ask({ type: "scan", scopes: within, obscured, onlyScrolled });
        const end = reply.type === "scanned" ? reply.end : "bounded";
        if (end) this.searched.set(client, end);
        return reply.type === "scanned" ? reply.rows : [];
      }),
    );
    const ends = [...asks.keys()].map((client) => this.searched.get(client));
    const end = ends.includes(undefined) ? undefined : ends.includes("bounded") ? "bounded" : "complete";
    if (end) this.searched.clear();
    return { id, type: "scanned", rows: rows.flat(), end };
  }

  private receive(report: Report | Lost, child?: Child): void {
    if (child && !this.children.has(child.tree)) return;
    if ("id" in report) return (child?.client ?? this.own).receive(report);
    if (report.type !== "patch") return this.deliver(report);
    if (!report.cause) this.changes++;
    if (child) return this.emit(this.merger.fromFrame(child.subtree, report));
    this.emit(this.merger.fromDocument(report));
    const unplaced = [...this.children.values()].filter(({ subtree }) => !subtree.placed);
    if (unplaced.length > 0 && report.put?.some((node) => node.unreadable))
      for (const each of unplaced) this.find(each);
  }

  private emit(patch: Patch | undefined): void {
    if (patch) this.deliver({ ...patch, type: "patch" });
  }

  private find({ tree, subtree, locate }: Child): void {
    // `locate` fails if the frame has gone. Playwright then reports it as detached, which removes it.
    const found = locate().then((host) => {
      if (!this.children.has(tree) || host === undefined) return;
      this.changes++;
      this.emit(this.merger.found(subtree, host));
    }, ignore);
    this.locating = Promise.all([this.locating, found]).then(ignore);
  }

  private drop(tree: FrameTree): void {
    const child = this.children.get(tree);
    tree.end();
    this.children.delete(tree);
    child?.client.end();
  }

  /** Ends this document and its frames. An action that had begun in one of them is reported as done. */
  private end(): void {
    for (const tree of this.children.keys()) this.drop(tree);
    this.relay.leave(true);
  }

  /** The frame that gets an input with no element: keys go to the focused frame, and all else to this document. */
  private focusedFor({ input }: ActRequest): Child | undefined {
    if (!["typeText", "press", "edit", "dismiss", "dismissKeyboard"].includes(input.kind)) return undefined;
    return this.shown().find(({ subtree }) => subtree === this.merger.focused);
  }

  private shown(): Child[] {
    return [...this.children.values()].filter(({ subtree }) => subtree.shown);
  }

  private awaited(): Child[] {
    return [...this.children.values()].filter(({ subtree, late }) => subtree.placed && (subtree.hasTree || !late));
  }

  private clients(children: readonly Child[]): AgentClient[] {
    return [this.own, ...children.map(({ client }) => client)];
  }

  private askAll(ask: Ask, children: readonly Child[]): Promise<Reply[]> {
    return Promise.all(this.clients(children).map((client) => client.ask(ask)));
  }
}
