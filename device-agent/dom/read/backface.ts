// Works out whether `backface-visibility: hidden` hides an element, as it does one side of a card that flips.

export interface Facing {
  /** The element shows its back, and that is hidden. */
  readonly isHidden: boolean;
  /** The element's accumulated transform, if its children share its 3D space. Otherwise they are drawn flat on it. */
  readonly space?: DOMMatrix | undefined;
}

export const FACING_FRONT: Facing = { isHidden: false };

const AXES = new Map([
  ["x", "1,0,0"],
  ["y", "0,1,0"],
]);

const isSet = (value: string | undefined): boolean => !!value && value !== "none";

/** The element's own transforms as one list. The `translate` and `scale` properties are left out, since they turn nothing. */
function transformsOf({ rotate, transform }: CSSStyleDeclaration): string {
  const parts = isSet(rotate) ? rotate.split(" ") : [];
  const angle = parts.pop();
  const axis = parts.length === 3 ? parts.join() : (AXES.get(parts.join()) ?? "0,0,1");
  return `${angle ? `rotate3d(${axis},${angle})` : ""} ${isSet(transform) ? transform : ""}`.trim();
}

/** An identity doesn't count, since it is how `translateZ(0)` is computed. */
function isFlatTranslation({ is2D, isIdentity, a, b, c, d }: DOMMatrix): boolean {
  return is2D && !isIdentity && a === 1 && b === 0 && c === 0 && d === 1;
}

/** An effect that applies to an element's content as a whole flattens it, whatever `transform-style` says. */
function preserves3d(style: CSSStyleDeclaration): boolean {
  return (
    style.transformStyle === "preserve-3d" &&
    /^(visible|clip)$/.test(style.overflow) &&
    style.opacity === "1" &&
    style.mixBlendMode === "normal" &&
    style.isolation !== "isolate" &&
    ![style.filter, style.backdropFilter, style.clipPath, style.maskImage].some(isSet)
  );
}

export function facingOf(style: CSSStyleDeclaration, parent: Facing): Facing {
  const [hidesBack, is3d] = [style.backfaceVisibility === "hidden", preserves3d(style)];
  if (!hidesBack && !is3d && !parent.isHidden) return FACING_FRONT;
  const own = transformsOf(style);
  // A computed transform has no percentages, unless the element has no box to take them from.
  if (own.includes("%")) return FACING_FRONT;
  const matrix = (parent.space ?? new DOMMatrix()).multiply(new DOMMatrix(own));
  // An element is hidden with its parent only if it lies in the same plane. Chromium draws any other on its own.
  const isInPlane = !is3d && (!own || (!parent.space && isFlatTranslation(new DOMMatrix(own))));
  const isHidden = (parent.isHidden && isInPlane) || (hidesBack && matrix.inverse().m33 < 0);
  return { isHidden, space: is3d ? matrix : undefined };
}
