import { clock } from "../../../device-agent/core/clock.ts";
import type { ActRequest } from "../../../device-agent/core/platform.ts";
import type { Lost } from "../../runtime/link.ts";
import type { ToAgent } from "../../tree/envelope.ts";
import type { Ask, Reply, Report, Request, Rigour } from "../../tree/messages.ts";
import { NONE, type NodeId, type TreeNode } from "../../tree/node.ts";
import type { Patch } from "../../tree/patch.ts";
import { blockOf, Relay, type IdBlocks, type Receiver } from "../relay.ts";
import { Graft } from "./graft.ts";
import { Line } from "./line.ts";

interface Child {
  readonly tree: FrameTree;
  readonly line: Line;
  readonly graft: Graft;
  readonly locate: () => Promise<NodeId | undefined>;
  host?: NodeId;
  /** It had no tree by a deadline, so later steps don't wait for it. */
  late?: boolean;
}

type Asked<Type> = Extract<Request, { type: Type }>;

/** A document and the cross-origin frames in it, each with its own agent, answering as one. */
export class FrameTree {
  readonly relay: Relay;
  private readonly own: Line;
  private readonly children = new Map<FrameTree, Child>();
  /** The nodes of frames that this document's agent can't read. */
  private readonly holes = new Map<NodeId, TreeNode>();
  private readonly searched = new Map<Line, "complete" | "bounded">();
  private locating: Promise<unknown> = Promise.resolve();
  private live: Request | undefined;
  private focus: NodeId = NONE;
  private active: NodeId = NONE;
  private changes = 0;

  constructor(
    private readonly blocks: IdBlocks,
    private readonly deliver: Receiver,
  ) {
    this.relay = new Relay(blocks, (report) => this.receive(report));
    this.own = new Line((request) => this.relay.send(request));
  }

  arrive(post: (message: ToAgent) => void): void {
    this.holes.clear();
    for (const tree of this.children.keys()) this.drop(tree);
    this.relay.arrive(post);
  }

  /** `locate` finds the frame's node in this document. */
  add(locate: Child["locate"]): FrameTree {
    const tree = new FrameTree(this.blocks, (report) => this.receive(report, child));
    const child: Child = { tree, locate, line: new Line((request) => tree.send(request)), graft: new Graft() };
    this.children.set(tree, child);
    this.find(child);
    return tree;
  }

  remove(tree: FrameTree): void {
    const child = this.children.get(tree);
    if (!child) return;
    this.drop(tree);
    this.emit(child.graft.moveTo(undefined), child);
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
      await this.own.ask(request);
      return this.settleTogether(request, request.rigour, deadline);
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
    if (child && this.live === request) await this.own.ask({ type: "settle", rigour: request.rigour, withinMs: 0 });
    return this.settleTogether(request, request.rigour, deadline);
  }

  /** Each agent's work may wake another's, so all are asked until a round brings no change. */
  private async settleTogether(request: Request, rigour: Rigour, deadline: number): Promise<Reply> {
    const settle = (): Ask => ({ type: "settle", rigour, withinMs: Math.max(0, deadline - clock.now()) });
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
    if (report.type === "lost" || report.type === "error") return this.deliver(report);
    if (report.type !== "patch") return (child?.line ?? this.own).receive(report);
    if (!report.cause) this.changes++;
    if (!child) return this.patchOwn(report);
    const { announcements, cause } = report;
    const change = child.graft.apply(report);
    if (child.graft.shown) this.emit({ ...change, announcements, cause }, child);
  }

  private patchOwn(patch: Patch): void {
    const { holes } = this;
    const before = holes.size;
    let opened = false;
    for (const node of patch.put ?? []) {
      opened ||= node.unreadable === true && !holes.has(node.id);
      if (node.unreadable) holes.set(node.id, node);
      else if (before > 0) holes.delete(node.id);
    }
    if (before > 0) for (const id of patch.remove ?? []) holes.delete(id);
    this.focus = patch.focus ?? (patch.reset ? NONE : this.focus);
    this.active = patch.active ?? (patch.reset ? NONE : this.active);
    if (this.children.size === 0) return this.deliver({ type: "patch", ...patch });

    const children = [...this.children.values()];
    const moves = children.map((child) => child.graft.moveTo(this.holeOf(child)?.id));
    if (opened) for (const child of children) if (!this.holeOf(child)) this.find(child);
    this.emit({
      ...patch,
      put: [...(patch.put ?? []).map((node) => this.filled(node)), ...moves.flatMap((move) => move.put ?? [])],
      remove: [...(patch.remove ?? []), ...moves.flatMap((move) => move.remove ?? [])],
    });
  }

  /** With `child`, that frame's node is sent again, since it may have become readable. */
  private emit(patch: Patch, child?: Child): void {
    const hole = child && this.holeOf(child);
    const put = hole ? [this.filled(hole), ...(patch.put ?? [])] : patch.put;
    const inner = this.focused()?.graft;
    const { focus, active } = inner?.has(inner.focus) ? inner : { focus: this.focus, active: this.active };
    // With no hole, this document may have no tree yet.
    if (!child || hole || patch.remove) this.deliver({ type: "patch", ...patch, put, focus, active });
  }

  private filled(node: TreeNode): TreeNode {
    if (!node.unreadable || !this.shown().some(({ host }) => host === node.id)) return node;
    const { unreadable: _, ...readable } = node;
    return readable;
  }

  private find(child: Child): void {
    const found = child.locate().then(
      (host) => {
        if (!this.children.has(child.tree) || host === undefined) return;
        child.host = host;
        this.changes++;
        this.emit(child.graft.moveTo(this.holeOf(child)?.id), child);
      },
      // The frame has gone, and will be removed.
      () => {},
    );
    this.locating = Promise.all([this.locating, found]).then(() => {});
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

  private holeOf({ host }: Child): TreeNode | undefined {
    return host === undefined ? undefined : this.holes.get(host);
  }

  private focused(): Child | undefined {
    return this.shown().find(({ host }) => host === this.focus);
  }

  /** Keys go where the focus is. A gesture at a point, or a scroll, is the page's. */
  private focusedFor({ input }: ActRequest): Child | undefined {
    return ["typeText", "press", "edit", "dismiss", "dismissKeyboard"].includes(input.kind)
      ? this.focused()
      : undefined;
  }

  private shown(): Child[] {
    return [...this.children.values()].filter(({ graft }) => graft.shown);
  }

  private awaited(): Child[] {
    return [...this.children.values()].filter((child) => this.holeOf(child) && (child.graft.grown || !child.late));
  }

  private lines(children: readonly Child[]): Line[] {
    return [this.own, ...children.map(({ line }) => line)];
  }

  private askAll(ask: Ask, children: readonly Child[]): Promise<Reply[]> {
    return Promise.all(this.lines(children).map((line) => line.ask(ask)));
  }
}
