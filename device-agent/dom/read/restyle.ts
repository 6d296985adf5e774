import { keysOf, keysOfBox } from "./aria.ts";
import { type ElementBox, isElementBox, walk } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { childElements, hostOf, pageParent, parentOf, shadowRootOf } from "./flat-tree.ts";
import type { RuleIndex } from "./rules.ts";
import type { Keys, PathStep } from "./selectors.ts";

function hasAny(own: readonly string[], keys: Keys): boolean {
  return keys.length === 0 || keys.some((key) => own.includes(key));
}

function above(element: Element): Element | undefined {
  return parentOf(element) ?? (element.parentNode ? hostOf(element.parentNode) : undefined);
}

/** Finds the elements whose style a change could have altered, by following the rules' triggers. */
export class Restyler {
  readonly stale = new Set<ElementBox>();
  /**
   * The elements that each path step or feature has been followed from in this flush, so that many changes
   * side by side cost one walk.
   */
  private readonly taken = new Map<PathStep | string, Set<Element>>();

  constructor(
    private readonly tree: BoxTree,
    private readonly index: RuleIndex,
  ) {}

  /** Whether any rule that we read depends on this class, attribute or pseudo-class. */
  cares(feature: string): boolean {
    return this.index.hasUnreadableSheet || this.index.triggers.has(feature);
  }

  mark(element: Element): void {
    const box = this.tree.boxOf(element);
    if (box) this.stale.add(box);
  }

  /** Marks the elements whose style may differ now that a class, attribute or pseudo-class has changed on `element`. */
  fire(feature: string, element: Element | null | undefined): void {
    const triggers = this.index.triggers.get(feature);
    if (!triggers || !element || this.isContained(element) || !this.once(feature, element)) return;
    const keys = this.keys(element);
    for (const { guard, path, subjects } of triggers.values()) {
      if (hasAny(keys, guard) && subjects.some((subject) => subject.seen)) this.follow(element, path, 0);
    }
  }

  fireUpward(feature: string, start: Element | undefined): void {
    if (!this.index.triggers.has(feature)) return;
    const upward = `upward ${feature}`;
    for (let element = start; element && this.once(upward, element); element = pageParent(element))
      this.fire(feature, element);
  }

  fireEverywhere(feature: string): void {
    if (!this.index.triggers.has(feature)) return;
    walk(this.tree.root, (box) => (isElementBox(box) ? this.fire(feature, box.node) : undefined));
  }

  /** Call when children of `parent` were added or removed between the siblings `previous` and `next`. */
  childrenChanged(parent: Element, previous?: Node | null, next?: Node | null): void {
    this.fireUpward(":valid", parent);
    if (this.isContained(parent)) return;
    this.fire(":empty", parent);
    this.fire(":children", parent);
    if (![":edge", ":earlier", ":later"].some((feature) => this.index.triggers.has(feature))) return;
    const nearest = (
      node: Node | null | undefined,
      side: "previousElementSibling" | "nextElementSibling",
    ): Element | null => (node?.nodeType === 1 ? (node as Element) : ((node as Element | null)?.[side] ?? null));
    const sides = [
      [nearest(previous, "previousElementSibling"), ":later", "previousElementSibling"],
      [nearest(next, "nextElementSibling"), ":earlier", "nextElementSibling"],
    ] as const;
    for (const [first, feature, side] of sides) {
      this.fire(":edge", first);
      const triggers = [...(this.index.triggers.get(feature)?.values() ?? [])];
      if (!triggers.some(({ subjects }) => subjects.some((subject) => subject.seen))) continue;
      for (let at = first; at && !this.taken.get(feature)?.has(at); at = at[side]) this.fire(feature, at);
    }
  }

  /** Marks every element under `root` for whose keys `passes` is true. */
  markUnder(root: ElementBox | undefined, passes: (keys: readonly string[]) => boolean): void {
    if (!root) return;
    walk(root, (box) => {
      if (isElementBox(box) && passes(keysOfBox(box))) this.stale.add(box);
    });
  }

  /** Marks the subjects of rules that came, went or changed. */
  markStaleRules(): void {
    const { stale } = this.index;
    const all = stale.has("*");
    if (stale.size > 0) this.markUnder(this.tree.root, (keys) => all || keys.some((key) => stale.has(key)));
    stale.clear();
  }

  endFlush(): void {
    this.stale.clear();
    this.taken.clear();
  }

  /** Whether the element is so deep in a hidden or new subtree that a change to it can restyle nothing that has a box. */
  isContained(element: Element): boolean {
    if (this.index.hasUpwardTriggers || this.tree.boxOf(element)) return false;
    const parent = above(element);
    return !!parent && this.tree.boxOf(parent)?.hidden !== false && !shadowRootOf(parent);
  }

  private once(what: PathStep | string, element: Element): boolean {
    const done = this.taken.get(what) ?? new Set<Element>();
    this.taken.set(what, done);
    return done.size < done.add(element).size;
  }

  /**
   * An element's keys. They may date from before this flush, which is safe, because a key that changed
   * fires its own trigger.
   */
  private keys(element: Element): readonly string[] {
    const box = this.tree.boxOf(element);
    return box ? keysOfBox(box) : keysOf(element);
  }

  private follow(from: Element, path: readonly PathStep[], at: number): void {
    const step = path[at];
    if (!step) return this.mark(from);
    const [move, keys] = step;
    const arrive = (element: Element): void => {
      if (hasAny(this.keys(element), keys)) this.follow(element, path, at + 1);
    };
    if (move === "^" || move === "~" || move === "<") {
      const onward = (element: Element): Element | null | undefined =>
        move === "^" ? above(element) : move === "~" ? element.nextElementSibling : element.previousElementSibling;
      for (
        let element = move === "^" ? from : onward(from);
        element && this.once(step, element);
        element = onward(element)
      ) {
        arrive(element);
      }
    } else if (!this.once(step, from)) {
      return undefined;
    } else if (move === "+") {
      if (from.nextElementSibling) arrive(from.nextElementSibling);
    } else if (move === ">") {
      for (const parent of [from, shadowRootOf(from)]) if (parent) childElements(parent).forEach(arrive);
    } else if (path.slice(at).some(([later]) => later === "^")) {
      // This step is inside `:has()`, where hidden descendants count too and have no boxes to follow. The element
      // with the `:has()` is below or above this one, so both ways are marked.
      this.markUnder(this.tree.boxOf(from), () => true);
      this.follow(
        from,
        path,
        path.findIndex(([later], place) => place > at && later === "^"),
      );
    } else {
      // The rest of the path stays within this subtree, so it is enough to mark the elements that have its last
      // step's keys.
      const end = path.at(-1)?.[1] ?? [];
      this.markUnder(this.tree.boxOf(from), (own) => hasAny(own, end));
      if (move === "*") this.mark(from);
    }
    return undefined;
  }
}
