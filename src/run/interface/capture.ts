// The interface as a bounded list in reading order, each element with its target.
import type { Target } from "../../plan/model.ts";
import { printTarget } from "../../plan/print.ts";
import { isNoise } from "../../reporters/elements.ts";
import type { Device } from "../../runtime/device.ts";
import { targetFinder } from "../../runtime/suggest.ts";
import type { Semantics, TreeNode } from "../../protocol/node.ts";
import { queryDevice } from "./query.ts";

export const MAX_PER_CONTAINER = 300;
export const MAX_ELEMENTS = 5000;

export interface ListedElement extends Semantics {
  readonly depth: number;
  /** The smallest target that selects it alone, as source. Unnamed structure has none. */
  readonly target?: string;
  readonly focused?: true;
  /** A row of a virtualised list that isn't rendered now. */
  readonly offscreen?: true;
}

export interface Omission {
  readonly reason: "containerLimit" | "totalLimit" | "scrollLimit";
  /** The scroll container, as source. */
  readonly container?: string;
  /** Unknown when a search stopped early. */
  readonly count?: number;
}

export interface ScrollLimits {
  readonly maxScrollsPerContainer?: number;
  readonly maxScrollsPerDiscovery?: number;
}

interface Container {
  readonly node: TreeNode;
  listed: number;
  left: number;
}

export class Capture {
  readonly elements: ListedElement[] = [];
  readonly #containers: Container[] = [];
  readonly #unfinished: Omission[] = [];
  #left = 0;
  #find: (node: TreeNode) => Target;

  /** `needsTarget` says which elements get a target, since finding one is the slow part of a capture. */
  constructor(
    readonly device: Device,
    readonly needsTarget: (node: TreeNode) => boolean,
  ) {
    this.#find = targetFinder(device.mirror);
  }

  get omitted(): Omission[] {
    const full = this.#containers
      .filter(({ left }) => left > 0)
      .map(({ node, left }): Omission => ({ reason: "containerLimit", container: this.#targetOf(node), count: left }));
    return [
      ...full,
      ...this.#unfinished,
      ...(this.#left > 0 ? [{ reason: "totalLimit", count: this.#left } as const] : []),
    ];
  }

  /** Lists `roots` and all that is in them. With `uncapped`, a root that scrolls isn't held to the limit for one container. */
  add(roots: readonly TreeNode[], options: { uncapped?: boolean; offscreen?: true } = {}): void {
    const { mirror } = this.device;
    // Scrolling may have changed the mirror since the last call.
    this.#find = targetFinder(mirror);
    const stack = roots.map((node): [TreeNode, number, Container?] => [node, 0]).reverse();
    for (let top = stack.pop(); top; top = stack.pop()) {
      const [node, depth, around] = top;
      let inner = around;
      if (around && around.listed >= MAX_PER_CONTAINER) around.left++;
      else if (this.elements.length >= MAX_ELEMENTS) this.#left++;
      else {
        if (around) around.listed++;
        this.elements.push(this.#list(node, depth, options.offscreen));
        if (node.scrollable) {
          inner = { node, listed: options.uncapped && depth === 0 ? -Infinity : 0, left: 0 };
          this.#containers.push(inner);
        }
      }
      for (const child of mirror.childrenOf(node.id).reverse()) stack.push([child, depth + 1, inner]);
    }
  }

  /** Scrolls through the virtualised lists that were listed, adds their other rows, and scrolls back. */
  discover(limits: ScrollLimits, signal: AbortSignal): Promise<void> {
    const { maxScrollsPerContainer = Infinity, maxScrollsPerDiscovery = Infinity } = limits;
    const scopes = this.#containers.map(({ node }) => ({ scopes: [node.id], container: this.#targetOf(node) }));
    let budget = maxScrollsPerDiscovery;
    return queryDevice(this.device, async (ask) => {
      for (const { container, ...where } of scopes.length > 0 ? scopes : [{ container: undefined }]) {
        let end: string | undefined;
        for (let scrolls = 0; !end && scrolls < maxScrollsPerContainer && budget > 0; scrolls++) {
          const reply = await ask({ type: "scan", ...where });
          if (reply.type !== "scanned") break;
          this.add(this.device.mirror.resolve(reply.rows), { offscreen: true });
          end = reply.end ?? (signal.aborted || this.#left > 0 ? "bounded" : undefined);
          if (!reply.end) budget--;
        }
        await ask({ type: "endScan", restore: true });
        if (end !== "complete") this.#unfinished.push({ reason: "scrollLimit", container });
      }
    });
  }

  #targetOf(node: TreeNode): string {
    return printTarget(this.#find(node));
  }

  #list(node: TreeNode, depth: number, offscreen: true | undefined): ListedElement {
    // The node is masked before its id is dropped, since the redactor knows a secret field by its id.
    const { id, parent: _parent, after: _after, ...semantics } = this.device.redact(node);
    const named = (!isNoise(node) || node.scrollable) && !node.closed && this.needsTarget(node);
    return {
      ...semantics,
      depth,
      ...(named && { target: this.#targetOf(node) }),
      ...(id === this.device.mirror.focus && { focused: true }),
      ...(offscreen && { offscreen }),
    };
  }
}
