// The ways round what jsdom and happy-dom get wrong or keep to themselves.

/** What an emulation keeps on one of its objects, under a symbol with this description. */
export function symbolField(owner: object, description: string): unknown {
  const key = Object.getOwnPropertySymbols(owner).find((symbol) => symbol.description === description);
  return key && Reflect.get(owner, key);
}

/** happy-dom gives apps a proxy for each `<form>` and `<select>`, but reports changes on what is behind it. */
export function asAppSeesIt<Target extends Node>(node: Target): Target {
  return (/^(FORM|SELECT)$/.test(node.nodeName) && (symbolField(node, "proxy") as Target | undefined)) || node;
}

export function matches(element: Element, selector: string): boolean {
  // happy-dom remembers an answer even when a distant ancestor has changed since.
  (symbolField(element, "cache") as { matches?: Map<string, unknown> } | undefined)?.matches?.delete(selector);
  try {
    return element.matches(selector);
  } catch {
    // The emulation's selector engine doesn't know it, so its own cascade skips it too.
    return false;
  }
}

export function activeElementOf(root: DocumentOrShadowRoot | undefined): Element | null | undefined {
  try {
    return root?.activeElement;
  } catch {
    // happy-dom throws when the focus is in a shadow root around this one.
    return null;
  }
}
