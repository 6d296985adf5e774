import type { EventEmitter } from "node:events";
import type { Dialog, Page } from "playwright-core";
import type { ActRequest } from "../../../device-agent/core/platform.ts";
import type { Report, Request } from "../../protocol/messages.ts";
import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import { roleTraits } from "../../protocol/traits.ts";
import type { IdBlocks } from "../relay.ts";
import { TreeCopy } from "./tree-copy.ts";
import { ignore } from "./injection.ts";

interface Shown {
  readonly dialog: Dialog;
  readonly nodes: readonly TreeNode[];
  field: TreeNode | undefined;
  /** Reports from frames that still run. They are held until the dialog closes, since a patch could displace its nodes. */
  readonly held: Report[];
}

/** Whether the test has a handler of its own, besides ours. */
export function isHandled(page: Page): boolean {
  const count = (emitter: unknown): number => (emitter as EventEmitter).listenerCount("dialog");
  return count(page) + count(page.context()) > 1;
}

/** What Playwright does with a dialog that nobody listens for. */
export function answerByDefault(dialog: Dialog): void {
  (dialog.type() === "beforeunload" ? dialog.accept() : dialog.dismiss()).catch(ignore);
}

/** Shows `alert`, `confirm`, `prompt` and `beforeunload` as modals, and stands in for the agent that they block. */
export class Dialogs {
  private shown: Shown | undefined;
  private lastId: NodeId | undefined;
  /** A row of each virtualised list that the page had as it opened the dialog. */
  private listRows: readonly NodeId[] = [];
  private readonly page = new TreeCopy();

  constructor(
    private readonly blocks: IdBlocks,
    private readonly deliver: (report: Report) => void,
    /** Called when the dialog has been answered, to have the page settle under the id of the request that answered it. */
    private readonly resume: (request: ActRequest) => void,
  ) {}

  get open(): Dialog | undefined {
    return this.shown?.dialog;
  }

  /** Passes on a report from the page. */
  pass(report: Report): void {
    if (this.shown) {
      if (!("id" in report)) this.shown.held.push(report);
      return;
    }
    if (report.type === "patch") this.page.apply(report);
    this.deliver(report);
  }

  /** Call when the page is about to open a dialog. */
  expect(listRows: readonly NodeId[]): void {
    this.listRows = listRows;
  }

  show(dialog: Dialog): void {
    const type = dialog.type();
    const label = type === "beforeunload" ? "Leave site?" : dialog.message() || undefined;
    const last = this.page.childrenOf(NONE).at(-1) ?? NONE;
    const root: TreeNode = { id: this.nextId(), parent: NONE, after: last, role: "dialog", label };
    const controls: TreeNode[] = [];
    const add = (role: string, more: Partial<TreeNode>): void => {
      const place = { id: this.nextId(), parent: root.id, after: controls.at(-1)?.id ?? NONE };
      controls.push({ ...place, role, traits: roleTraits[role], actions: ["activate"], ...more });
    };
    if (type === "prompt") {
      add("textbox", { label, value: dialog.defaultValue() || undefined, actions: ["activate", "typeText"] });
    }
    add("button", { label: "OK" });
    if (type !== "alert") add("button", { label: "Cancel" });

    const nodes = [root, ...controls];
    this.shown = { dialog, nodes, field: type === "prompt" ? controls[0] : undefined, held: [] };
    const overlay = { layers: [...(this.page.overlay?.layers ?? []), root.id], exposed: [root.id] };
    this.deliver({ type: "patch", put: nodes, overlay, focus: controls[0]?.id, active: NONE });
  }

  /** Takes the dialog out of the tree. */
  hide(): void {
    const { shown } = this;
    const { overlay, focus, active } = this.page;
    if (!shown) return;
    this.shown = undefined;
    this.listRows = [];
    this.deliver({ type: "patch", remove: shown.nodes.map(({ id }) => id), overlay, focus, active });
    for (const report of shown.held) this.pass(report);
  }

  /** Answers a request while a dialog is open. */
  answer(request: Request): void {
    const { id } = request;
    if (request.type === "act") this.act(request);
    else if (request.type === "pending") this.deliver({ id, type: "pending", work: [] });
    else if (request.type === "hidden") this.deliver({ id, type: "hidden", nodes: [] });
    else if (request.type === "scan") this.scan(request);
    else if (request.type !== "rest") this.deliver({ id, type: "settled" });
  }

  /** Only the search for an absence reaches behind the dialog. */
  private scan({ id, scopes, obscured }: Extract<Request, { type: "scan" }>): void {
    const isInScope = (row: NodeId): boolean => scopes?.some((scope) => this.page.contains(scope, row)) ?? true;
    if (!obscured || !this.listRows.some(isInScope))
      return this.deliver({ id, type: "scanned", rows: [], end: "complete" });
    const reason =
      "Absence can't be proved: a virtualised list can't be searched behind the browser's dialog. " +
      "Answer the dialog first, or give the target a scope that leaves the list out, with within(...).";
    this.deliver({ id, type: "refused", kind: "unsupported", reason });
  }

  private act(request: ActRequest): void {
    const { shown } = this;
    const { id, input } = request;
    const node = shown?.nodes.find((each) => each.id === request.node);
    if (!shown || (request.node !== undefined && !node)) return this.deliver({ id, type: "stale" });
    const { dialog, field } = shown;
    const button = (input.kind === "activate" || input.kind === "tap") && node?.role === "button" && node.label;
    const key = input.kind === "press" && input.key;
    const cancels = button === "Cancel" || input.kind === "dismiss" || key === "Escape";

    if (cancels || button || key === "Enter") {
      this.deliver({ id, type: "begin" });
      this.hide();
      this.deliver({ id, type: "acted" });
      const accepts = !cancels && node?.label !== "Cancel";
      (accepts ? dialog.accept(field && (field.value ?? "")) : dialog.dismiss()).catch(ignore);
      this.resume(request);
    } else if (field && input.kind === "typeText" && (!node || node.id === field.id)) {
      // A prompt opens with its text selected, so the first typing replaces it.
      const kept = input.replace || shown.nodes.includes(field) ? "" : (field.value ?? "");
      shown.field = { ...field, value: kept + input.text || undefined };
      this.deliver({ id, type: "begin" });
      this.deliver({ type: "patch", put: [shown.field] });
      for (const type of ["acted", "settled"] as const) this.deliver({ id, type });
    } else {
      const reason = `The browser's ${dialog.type()} dialog is open. Answer it first.`;
      this.deliver({ id, type: "refused", kind: "unsupported", reason });
    }
  }

  private nextId(): NodeId {
    return (this.lastId = this.lastId === undefined ? this.blocks.start().firstId : this.lastId + 1);
  }
}
