import { clock } from "../../clock/real.ts";
import type { ActRequest } from "../../../device-agent/core/platform.ts";
import type { Lost } from "../../runtime/link.ts";
import type { ToAgent } from "../../protocol/envelope.ts";
import type { Ask, Reply, Report, Request, Strictness } from "../../protocol/messages.ts";
import type { NodeId } from "../../protocol/node.ts";
import type { Patch } from "../../protocol/patch.ts";
import { blockOf, Relay, type IdBlocks, type Receiver } from "../relay.ts";
import { Composite } from "./composite.ts";
import { Graft } from "./graft.ts";
import { ignore } from "./injection.ts";
import { Line } from "./line.ts";

interface Child {
  readonly tree: FrameTree;
  readonly line: Line;
  readonly graft: Graft;
  readonly locate: () => Promise<NodeId | undefined>;
  /** It had no tree by a deadline, so later steps don't wait for it. */
  late?: boolean;
}

type Asked<Type> = Extract<Request, { type: Type }>;

/** A document and the cross-origin frames in it, each with its own agent, answering as one. */
export class FrameTree {
  readonly relay: Relay;
  private readonly own: Line;
  private readonly children = new Map<FrameTree, Child>();
  private composite = new Composite();
  private readonly searched = new Map<Line, "complete" | "bounded">();
  private locating: Promise<unknown> = Promise.resolve();
  private live: Request | undefined;
  private changes = 0;

  constructor(
    private readonly blocks: IdBlocks,
    private readonly deliver: Receiver,
  ) {
    this.relay = new Relay(blocks, (report) => this.receive(report));
    this.own = new Line((request) => this.relay.send(request));
  }

  arrive(post: (message: ToAgent) => void): void {
    this.composite = new Composite();
    for (const tree of this.children.keys()) this.drop(tree);
    this.relay.arrive(post);
  }

  /** `locate` finds the frame's node in this document. */
  add(locate: Child["locate"]): FrameTree {
    const tree = new FrameTree(this.blocks, (report) => this.receive(report, child));
    const child: Child = { tree, locate, line: new Line((request) => tree.send(request)), graft: new Graft() };
    this.children.set(tree, child);
    this.composite.grafts.add(child.graft);
    this.find(child);
    return tree;
  }

  remove(tree: FrameTree): void {
    const child = this.children.get(tree);
    if (!child) return;
    this.drop(tree);
    this.emit(this.composite.remove(child.graft));
  }

  /** Tells every agent. */
  tell(message: ToAgent): void {
    this.relay.tell(message);
    for (const tree of this.children.keys()) tree.tell(message);
  }

  send(request: Request): void {
    this.live = request;
    for (const line of this.lines([...this.children.values()])) {
      const cancel = line.busy && this.children.size > 0;
      if (request.type === "rest" || cancel) void line.ask({ type: request.type === "rest" ? "rest" : "sync" });
    }
    if (request.type !== "scan" && request.type !== "sync") this.searched.clear();
    if (request.type === "rest") return;
    void this.answer(request).then((reply) => {
      if (this.live === request) this.deliver({ ...reply, id: request.id });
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
    const loading = request.type === "pending" ? this.awaited().filter(({ graft }) => !graft.grown) : [];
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
    // One agent can't vouch for the others.
    if (request.eager && this.children.size > 0) return { id, type: "stale" };
    const deadline = clock.now() + request.withinMs;
    const ownerOf = (each: NodeId): Child | undefined => this.shown().find(({ graft }) => graft.has(each));
    const child = node === undefined ? this.focusedFor(request) : ownerOf(node);
    if (onto !== undefined && ownerOf(onto) !== child) {
      return { id, type: "refused", kind: "unsupported", reason: "A drag can't cross into a frame of another origin." };
    }
    const others = this.shown().filter((each) => each !== child);
    if (child || others.length > 0) {
      // Frames talk by messages, so the work that an action begins may run in any of them.
      if (child) this.relay.tell({ type: "join" });
      for (const { tree } of others) tree.tell({ type: "join" });
      await this.askAll({ type: "sync" }, others);
      if (this.live !== request) return { id, type: "stale" };
    }
    const reply = await (child?.line ?? this.own).ask(request, (progress) => this.deliver({ ...progress, id }));
    if (reply.type !== "settled") return reply;
    if (child && this.live === request)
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
      if (this.live === request) await Promise.all(this.awaited().map(({ line }) => line.ask(settle())));
      if (this.live !== request) break;
      await this.own.ask(settle());
    }
    return { id: request.id, type: "settled" };
  }

  private async scan({ id, scopes }: Asked<"scan">): Promise<Reply> {
    const asks = new Map<Line, readonly NodeId[] | undefined>();
    const own = scopes?.filter((scope) => blockOf(scope) === this.relay.block);
    if (own?.length !== 0) asks.set(this.own, own);
    for (const { line, graft } of this.shown()) {
      const inside = scopes?.filter((scope) => graft.has(scope));
      // A scope of this document's may hold the whole frame.
      if (inside?.length || own?.length !== 0) asks.set(line, inside?.length ? inside : undefined);
    }
    const rows = await Promise.all(
      [...asks].map(async ([line, within]) => {
        if (this.searched.has(line)) return [];
        const reply = await line.ask({ type: "scan", scopes: within });
        const end = reply.type === "scanned" ? reply.end : "bounded";
        if (end) this.searched.set(line, end);
        return reply.type === "scanned" ? reply.rows : [];
      }),
    );
    const ends = [...asks.keys()].map((line) => this.searched.get(line));
    const end = ends.includes(undefined) ? undefined : ends.includes("bounded") ? "bounded" : "complete";
    if (end) this.searched.clear();
    return { id, type: "scanned", rows: rows.flat(), end };
  }

  private receive(report: Report | Lost, child?: Child): void {
    if (child && !this.children.has(child.tree)) return;
    if ("id" in report) return (child?.line ?? this.own).receive(report);
    if (report.type !== "patch") return this.deliver(report);
    if (!report.cause) this.changes++;
    if (child) return this.emit(this.composite.fromFrame(child.graft, report));
    this.emit(this.composite.fromDocument(report));
    const unplaced = [...this.children.values()].filter(({ graft }) => !graft.placed);
    if (unplaced.length > 0 && report.put?.some((node) => node.unreadable))
      for (const each of unplaced) this.find(each);
  }

  private emit(patch: Patch | undefined): void {
    if (patch) this.deliver({ ...patch, type: "patch" });
  }

  private find({ tree, graft, locate }: Child): void {
    // It fails if the frame has gone, which is then removed.
    const found = locate().then((host) => {
      if (!this.children.has(tree) || host === undefined) return;
      this.changes++;
      this.emit(this.composite.found(graft, host));
    }, ignore);
    this.locating = Promise.all([this.locating, found]).then(ignore);
  }

  private drop(tree: FrameTree): void {
    const child = this.children.get(tree);
    tree.end();
    this.children.delete(tree);
    child?.line.end();
  }

  /** Has each agent's begun action reported as done. */
  private end(): void {
    for (const tree of this.children.keys()) this.drop(tree);
    this.relay.leave(true);
  }

  /** Keys go where the focus is. A gesture at a point, or a scroll, is the page's. */
  private focusedFor({ input }: ActRequest): Child | undefined {
    if (!["typeText", "press", "edit", "dismiss", "dismissKeyboard"].includes(input.kind)) return undefined;
    return this.shown().find(({ graft }) => graft === this.composite.focused);
  }

  private shown(): Child[] {
    return [...this.children.values()].filter(({ graft }) => graft.shown);
  }

  private awaited(): Child[] {
    return [...this.children.values()].filter(({ graft, late }) => graft.placed && (graft.grown || !late));
  }

  private lines(children: readonly Child[]): Line[] {
    return [this.own, ...children.map(({ line }) => line)];
  }

  private askAll(ask: Ask, children: readonly Child[]): Promise<Reply[]> {
    return Promise.all(this.lines(children).map((line) => line.ask(ask)));
  }
}
