// Workarounds for what jsdom and happy-dom get wrong or keep private.

/** Reads a private field that jsdom or happy-dom keeps under a symbol with this description. */
export function symbolField(owner: object, description: string): unknown {
  const key = Object.getOwnPropertySymbols(owner).find((symbol) => symbol.description === description);
  return key && Reflect.get(owner, key);
}

/**
 * happy-dom gives apps a proxy for each `<form>` and `<select>`, but reports mutations on the object behind
 * it. This gives the proxy.
 */
export function asAppSeesIt<Target extends Node>(node: Target): Target {
  return (/^(FORM|SELECT)$/.test(node.nodeName) && (symbolField(node, "proxy") as Target | undefined)) || node;
}

/** An element's shadow root, even one that is closed and was attached before the agent came. */
export function privateShadowRoot(element: Element): ShadowRoot | undefined {
  const impl = symbolField(element, "impl") as { _shadowRoot?: object | null } | undefined;
  const root = impl ? impl._shadowRoot && symbolField(impl._shadowRoot, "wrapper") : symbolField(element, "shadowRoot");
  return (root ?? undefined) as ShadowRoot | undefined;
}

export function matches(element: Element, selector: string): boolean {
  // happy-dom caches the result of `matches` even when a distant ancestor has changed since, so the entry is
  // dropped first.
  (symbolField(element, "cache") as { matches?: Map<string, unknown> } | undefined)?.matches?.delete(selector);
  try {
    return element.matches(selector);
  } catch {
    // The emulation's selector engine doesn't support this selector, so its own cascade skips the rule too.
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
