// Random changes to a page. Runs in Node and, bundled, in a browser.
import fc from "fast-check";
import { capture, probe } from "./probe.ts";

const SNIPPETS = [
  "word ",
  " ",
  "<div></div>",
  "<div>block</div>",
  "<span>in</span>",
  '<span id="a">span <b>bold</b></span>',
  '<div id="b"><span class="a">one</span> <span class="b">two</span></div>',
  '<p class="c">para <a href="#">link</a> end</p>',
  "<p>plain</p>",
  "<br>",
  '<button class="a">press <span data-testid="n">1</span></button>',
  '<button aria-labelledby="a b" aria-describedby="c"></button>',
  '<input aria-labelledby="c">',
  '<label for="a">for a</label>',
  '<input id="a" class="b" placeholder="hint">',
  '<label>wrap <input type="checkbox"></label>',
  '<input type="checkbox" class="c"><span class="a">after box</span>',
  '<input type="radio" name="r" checked><input type="radio" name="r">',
  '<select><option>x</option><optgroup label="g"><option selected>y</option></optgroup></select>',
  "<textarea>area</textarea>",
  "<form><input value=v required><output>3</output></form>",
  "<fieldset><legend>legend</legend><input></fieldset>",
  '<ul><li>a</li><li class="b">b</li><li>c</li></ul>',
  '<ul><li aria-posinset="3">third</li>between<li aria-posinset="1">first</li></ul>',
  '<p aria-posinset="4">fourth</p>',
  "<table><tr><th>h</th><td>d <p>e</p></td></tr></table>",
  "<details><summary>sum</summary>inside <i>it</i></details>",
  '<h2 id="c">head</h2>',
  '<div role="status">ok</div>',
  '<div role="group" aria-owns="b c">owner</div>',
  '<img alt="pic">',
  "<svg><title>icon</title></svg>",
  '<x-y data-testid="host"><b slot="s">named</b>rest</x-y>',
  "<slot></slot>",
  '<slot name="s">fallback</slot>',
  "<div popover>pop</div>",
  '<button popovertarget="b">opens</button><div popover id="b">pop</div>',
  '<div role="dialog" aria-modal="true"><button>modal</button></div>',
  '<div role="menu"><div role="menuitem">item</div></div>',
  '<main><p role="alert">alert</p></main>',
  "<iframe></iframe>",
  "<dialog><button>in dialog</button></dialog>",
  "<style>.b .c { display: none }</style>",
];

const SELECTORS =
  `.a|.b|#a|.a .b|.a > *|.a + *|.b ~ p|.a + * + *|.a.b span|:not(.a) > .c|:is(.a, .b) > span|.c:where(.a *)|[data-x] b|[data-x="1"] + *|li:first-child|span:last-child|p:nth-child(2n)|:nth-last-child(2) > b|div:only-child|span:last-of-type|:nth-child(1 of .a)|div:empty|div:has(.b)|div:has(> .a) + *|p:has(+ .b)|span:has(~ p)|div:has(.a .b) span|div:has(:checked) p|:checked + span|:checked ~ *|:disabled + *|input:placeholder-shown + *|form:invalid|:invalid + *|:focus + *|div:focus-within > span|[open] i|:popover-open ~ p|:host(.a) span|:host(.b)|::slotted(.a)|.a::part(p)|.A\\:b|[aria-expanded="true"] ~ div|:lang(fr) > b`.split(
    "|",
  );

const DECLARATIONS = [
  "{ display: none }",
  "{ display: block }",
  "{ display: flex }",
  "{ display: inline }",
  "{ visibility: hidden }",
  "{ visibility: visible }",
  "{ text-transform: uppercase }",
  "{ overflow: auto }",
  "{ position: absolute }",
  "{ content-visibility: hidden }",
  "{ display: var(--d, inline) }",
  "{ --d: none }",
  "{ & .b { display: none } }",
  '::before { content: "pre " }',
  "::after { content: attr(data-x) }",
  '::before { content: "top"; display: block }',
  '::after { content: "end"; float: left }',
];

const ATTRIBUTES = Object.entries({
  id: ["a", "b", "c"],
  role: ["button", "none", "heading", "status", "group", "cell", "textbox", "img"],
  hidden: [""],
  inert: [""],
  "aria-hidden": ["true"],
  "aria-label": ["named"],
  "aria-labelledby": ["a", "b c"],
  "aria-describedby": ["b"],
  "aria-owns": ["a", "b"],
  "aria-expanded": ["true"],
  "aria-disabled": ["true"],
  "aria-live": ["polite"],
  "aria-posinset": ["1", "2", "5"],
  "data-testid": ["t"],
  "data-x": ["1", "2"],
  style: ["display: none", "display: block", "visibility: hidden", "--d: none", "text-transform: capitalize"],
  disabled: [""],
  open: [""],
  for: ["a", "b"],
  slot: ["s"],
  name: ["s", "r"],
  part: ["p"],
  lang: ["fr"],
  tabindex: ["0"],
  title: ["tip"],
  type: ["checkbox", "radio", "text"],
}).flatMap(([name, values]) => values.map((value) => [name, value]));

const SHADOWS = [
  "<slot></slot>",
  '<button part="p"><slot name="s">none</slot></button><span class="a"><slot></slot></span>',
  '<label for="a"><slot></slot></label><input id="a">',
];

const pick = (list, n) => list[n % list.length];

function nodesUnder(root, found = []) {
  const framed = root.contentDocument?.body;

  for (const node of [...(root.shadowRoot?.childNodes ?? []), ...(framed ? framed.childNodes : root.childNodes)]) {
    found.push(node);
    nodesUnder(node, found);
  }
  return found;
}

/** Each takes the page's parts and three random numbers, and says what it did. */
const CHANGES = {
  insert({ document, parent }, _, b, c) {
    const template = document.createElement("template");
    // jsdom's own event dispatch can loop for ever when a frame is moved among slots.
    template.innerHTML = pick(SNIPPETS, b).replace(document === globalThis.document ? "" : "<iframe></iframe>", "");
    parent.insertBefore(template.content, pick([...parent.childNodes, null], c));
    return pick(SNIPPETS, b);
  },
  stream({ document, parent }, _, b) {
    const text = pick(["word", " word", "word ", " ", "\u00a0", "\n"], b);
    parent.append(b % 5 === 0 ? Object.assign(document.createElement("span"), { textContent: text }) : text);
    return JSON.stringify(text);
  },
  remove: ({ node }) => node?.remove(),
  move({ nodes, parent }, _, b, c) {
    const node = pick(nodes, b);
    const holder =
      parent.nodeType === 11
        ? parent.host
        : parent.localName === "body"
          ? parent.ownerDocument.defaultView.frameElement
          : parent;
    const holds = node && [node, ...nodesUnder(node)].includes(holder);
    if (node && !holds)
      parent.insertBefore(node, pick([...[...parent.childNodes].filter((each) => each !== node), null], c));
  },
  text: ({ node }, _, b) => node && (node.textContent = pick(["", "new", " more "], b)),
  class: ({ element }, _, b) =>
    element.classList.toggle(pick(["a", "b", "c", "A:b"], b)) + pick(["a", "b", "c", "A:b"], b),
  attribute({ element }, _, b) {
    const [name, value] = pick(ATTRIBUTES, b);
    element.setAttribute(name, value);
    return `${name}=${value}`;
  },
  unset({ element }, _, b) {
    const name = pick(element.getAttributeNames(), b);
    if (name) element.removeAttribute(name);
    return name;
  },
  property({ nodes }, a, b) {
    const field = pick(
      nodes.filter((node) => /^(input|select|option|textarea|form)$/.test(node.localName)),
      a,
    );
    if (field?.localName === "form") field.reset();
    else if (field?.localName === "option") field.selected = !field.selected;
    else if (field?.localName === "select") field.selectedIndex = b % 2;
    else if (field && b % 4 === 0) field.value = pick(["", "typed"], b >> 2);
    else if (field && b % 4 === 1) field.setCustomValidity(pick(["", "wrong"], b >> 2));
    else if (field) field[b % 8 === 2 ? "indeterminate" : "checked"] = !field.checked;
    return `${field?.localName} ${b % 8}`;
  },
  focus: ({ nodes }, a) =>
    pick(
      nodes.filter((node) => node.tabIndex >= 0),
      a,
    )?.focus(),
  popover({ nodes }, a) {
    pick(
      nodes.filter((node) => node.popover),
      a,
    )?.togglePopover?.();
  },
  shadow({ nodes }, a, b) {
    const host = pick(
      nodes.filter((node) => /^(x-y|div|span)$/.test(node.localName) && !node.shadowRoot),
      a,
    );
    if (host) host.attachShadow({ mode: "open" }).innerHTML = pick(SHADOWS, b);
    return `${host?.localName} ${pick(SHADOWS, b)}`;
  },
  rule({ sheet }, a, b, c) {
    const rule = pick(SELECTORS, a) + pick(DECLARATIONS, b);
    try {
      sheet.insertRule(c % 9 === 0 ? `@media screen { ${rule} }` : rule, c % (sheet.cssRules.length + 1));
    } catch {
      // Not every selector takes a pseudo-element.
    }
    return rule;
  },
  sheet({ sheet, document, parent }, a, b) {
    const at = b % sheet.cssRules.length;
    const root = parent.getRootNode();
    // In happy-dom `disabled` is a plain field, which nothing can watch.
    if (a % 4 === 0 && !document.defaultView.happyDOM) sheet.disabled = !sheet.disabled;
    else if (a % 4 === 1 && at >= 0) sheet.deleteRule(at);
    else if (a % 4 === 2 && sheet.cssRules[at]?.style) sheet.cssRules[at].style.display = "none";
    else if (!sheet.ownerNode && root.ownerDocument === document && root.adoptedStyleSheets?.length === 0)
      root.adoptedStyleSheets.push(sheet);
    return a % 4;
  },
};

/** Applies `batches` of changes, flushing after each. It gives the first difference from a fresh capture. */
async function run(window, setup, batches) {
  const { document } = window;
  document.head.innerHTML = "<style></style>";
  document.body.innerHTML = "<section></section>";
  const top = document.body.firstChild;
  let sheet = document.head.firstChild.sheet;
  if (window === globalThis) document.adoptedStyleSheets = [(sheet = new window.CSSStyleSheet())];
  const log = [];
  const change = ([kind, a, b, c]) => {
    const nodes = nodesUnder(top);
    const elements = [top, ...nodes.filter((node) => node.nodeType === 1)];
    const parents = elements.flatMap((element) =>
      element.shadowRoot ? [element, element.shadowRoot] : (element.contentDocument?.body ?? element),
    );
    const parts = {
      document,
      sheet,
      nodes,
      node: pick(nodes, a),
      element: pick(elements, a),
      parent: pick(parents, a),
    };
    const on = [parts.node, parts.element, parts.parent].map((each) => each?.nodeName);
    log.push(`${kind} (node, element, parent: ${on}): ${CHANGES[kind](parts, a, b, c)}`);
  };
  setup.forEach(change);
  const watched = probe(window);
  const veils = () =>
    [top, ...nodesUnder(top)].filter((node) => node.hasAttribute?.("aria-hidden") || node.hasAttribute?.("inert"));
  const unveil = () => {
    log.push("unveil");
    for (const veil of veils()) for (const name of ["aria-hidden", "inert"]) veil.removeAttribute(name);
  };
  try {
    for (const batch of [...batches, undefined]) {
      log.push("flush");
      watched.state.signals = 0;
      if (batch) batch.forEach(change);
      else unveil();
      await Promise.resolve();
      const { signals } = watched.state;
      const patch = watched.settle();
      const fresh = capture(window);
      const [got, want] = [watched, fresh].map((each) => each.outline().join("\n"));
      const silent = signals === 0 && (patch?.put || patch?.remove);
      // Which veiled elements an overlay keeps depends on the order of events, so those trees are compared once unveiled.
      const overlaid = (watched.state.overlay || fresh.state.overlay) && veils().length > 0;
      watched.outline(true);
      if ((got !== want && !overlaid) || silent) {
        const html =
          top.getHTML?.({ shadowRoots: watched.reader.roots().filter((root) => root.host) }) ?? top.innerHTML;
        return [silent ? "It changed with no signal." : "", log.join("\n"), html, "patched:", got, "fresh:", want].join(
          "\n",
        );
      }
    }
    return undefined;
  } finally {
    watched.reader.stop();
  }
}

const number = fc.noBias(fc.nat(9999));
const change = (...kinds) =>
  fc.tuple(fc.constantFrom(...kinds), fc.noShrink(number), fc.noShrink(number), fc.noShrink(number));
const setups = fc.array(change("insert", "insert", "insert", "rule", "rule", "class", "shadow"), {
  maxLength: 40,
  size: "max",
});
const batch = fc.array(change(...Object.keys(CHANGES), "insert", "class", "attribute", "stream", "stream"), {
  minLength: 1,
  maxLength: 4,
});

/** Gives the number of runs made, and a shrunk account of the first that went wrong. */
export async function fuzz(window, seed, numRuns) {
  let difference;
  const batches = fc.array(batch, { minLength: 1, maxLength: 20, size: "max" });
  const property = fc.asyncProperty(setups, batches, async (...input) => {
    const found = await run(window, ...input).catch((error) => error.stack);
    difference = found ?? difference;
    return !found;
  });
  const details = await fc.check(property, { seed, numRuns, endOnFailure: !!window.quick });
  return { runs: details.numRuns, difference };
}
