import { spokenOf } from "./exposure.ts";
import type { View } from "./view.ts";

function precedes(a: View, b: View): boolean {
  const [first, second] = [a.path().reverse(), b.path().reverse()];
  const fork = first.findIndex((view, depth) => view !== second[depth]);
  const [left, right] = [first[fork], second[fork]];
  if (!left || !right) return !left;
  const siblings = left.parent?.children ?? [];
  return siblings.indexOf(left) < siblings.indexOf(right);
}

/** Android's `accessibilityLabelledBy`: the one way that a view's name depends on a distant view. */
export class Labels {
  private readonly borrowers = new Set<View>();
  private readonly idOf = new Map<View, string>();
  private readonly withId = new Map<string, Set<View>>();
  private lenders = new Set<View>();

  updated(view: View): void {
    this.unmounted(view);
    view.borrowedLabel = undefined;
    const { nativeID, accessibilityLabelledBy } = view.props;
    if (accessibilityLabelledBy) this.borrowers.add(view);
    if (!nativeID) return;
    this.idOf.set(view, nativeID);
    this.withId.set(nativeID, (this.withId.get(nativeID) ?? new Set<View>()).add(view));
  }

  unmounted(view: View): void {
    this.borrowers.delete(view);
    const id = this.idOf.get(view);
    if (id === undefined) return;
    this.idOf.delete(view);
    const others = this.withId.get(id);
    others?.delete(view);
    if (others?.size === 0) this.withId.delete(id);
  }

  /** Marks the views whose names have changed. */
  resolve(): void {
    const lenders = new Set<View>();
    for (const view of this.borrowers) {
      // Android uses the first id of several, and the first view that has it.
      const [id = ""] = [view.props.accessibilityLabelledBy ?? []].flat();
      let lender: View | undefined;
      for (const other of this.withId.get(id) ?? []) if (!lender || precedes(other, lender)) lender = other;
      if (lender && lender !== view) lenders.add(lender);
      const label = lender && spokenOf(lender);
      if (label !== view.borrowedLabel) view.touch();
      view.borrowedLabel = label;
    }
    for (const view of [...this.lenders, ...lenders]) {
      if (view.lendsLabel !== lenders.has(view)) view.touch();
      view.lendsLabel = lenders.has(view);
    }
    this.lenders = lenders;
  }
}
