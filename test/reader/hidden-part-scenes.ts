// What assistive technology gets although the DOM hides it from scripts, or orders it otherwise.
import { same } from "./scene.ts";

const drawer = (style) =>
  `<h1>Shop</h1><div role=dialog aria-modal=true aria-label=Cart style="${style}"><button>Close</button></div>`;
const inDrawer = ['dialog "Cart"', '  button "Close"'];
const shop = ['heading "Shop" level:1', ...inDrawer];
const row = (index, name) => `<div role=row aria-rowindex=${index}><div role=cell>${name}</div></div>`;
const cells = (outline) => outline().flatMap((line) => /cell "(.*)"/.exec(line)?.[1] ?? []);

export const hiddenPartScenes = {
  "addresses are as written, and placeholders and tree levels are read": {
    html: `<a href="../a?b#c">Go</a><img alt=Pic src="x.png"><input aria-label=Find placeholder="A tree">
      <ul role=tree><li role=treeitem aria-label=Top><ul role=group><li role=treeitem>Nested</li></ul></li>
      <li role=treeitem aria-level=4>Flat</li></ul>`,
    tree: [
      'link "Go" url:../a?b#c',
      'image "Pic" url:x.png',
      'textbox "Find" placeholder:A tree',
      "tree",
      '  treeitem "Top" level:1',
      "    group",
      '      treeitem "Nested" level:2',
      '  treeitem "Flat" level:4',
    ],
  },
  "an editor keeps its lines and indentation, but not the layout of its markup": {
    html: `<div contenteditable aria-label=Code><div style="white-space: pre">if ripe:</div><div><br></div>
      <div style="white-space: pre">  pick()<br></div>
      <p>one
        <b>line</b><br>&nbsp;two</p></div>`,
    tree: ['textbox "Code" = "if ripe:\\n\\n  pick()\\none line\\n two"'],
  },
  "a closed shadow root is read, with its slots and its later changes": {
    html: "<div><b>Ada</b></div>",
    run({ $, sees }) {
      const root = $("div").attachShadow({ mode: "closed" });
      root.innerHTML = "<button>Pay <slot></slot></button>";
      sees('button "Pay Ada"');
      root.firstChild.disabled = true;
      sees('button "Pay Ada" [notEnabled]');
    },
  },
  "a declarative closed root is read through its element's internals, or else marked as unread": {
    browser: true,
    html: "<main></main>",
    prepare({ window, $ }) {
      window.customElements.define("x-card", class extends window.HTMLElement {});
      const closed = (tag) => `<${tag}><template shadowrootmode=closed><p>Declined</p></template></${tag}>`;
      $("main").setHTMLUnsafe(`${closed("x-card")}${closed("div")}<div style="position:fixed;inset:0"></div>`);
    },
    tree: ["main", '  paragraph "Declined"', "  generic unreadable"],
    run: ({ $ }) => same($("x-card").attachInternals().shadowRoot.mode, "closed"),
  },
  "internals from before the agent are found among an element's fields, or else marked as unread": {
    browser: true,
    html: "<x-open>a</x-open><x-private>b</x-private>",
    prepare({ window }) {
      const alerting = (element) => Object.assign(element.attachInternals(), { role: "alert" });
      window.customElements.define(
        "x-open",
        class extends window.HTMLElement {
          internals = alerting(this);
        },
      );
      window.customElements.define(
        "x-private",
        class extends window.HTMLElement {
          constructor() {
            super();
            alerting(this);
          }
        },
      );
    },
    tree: ['alert = "a" [alert]', '  text "a"', 'text "b" unreadable'],
  },
  "a rule that a script changes through something that it kept is seen before a verdict": {
    browser: true,
    html: `<style>${"a { color: red }".repeat(150)} p { display: none } @media print { #c { display: block } }</style>
      <p id=a>a</p><p id=b>b</p><p id=c>c</p><p id=d>d</p>`,
    run({ $, document, window, sees }) {
      const rules = [...$("style").sheet.cssRules];
      rules[0].selectorText = "#a";
      rules[1].selectorText = "#b";
      const [[style], { styleMap }, { media }] = [rules.map((rule) => rule.style), rules[1], rules.at(-1)];
      const adopted = document.adoptedStyleSheets;
      const sheet = new window.CSSStyleSheet();
      sheet.replaceSync("#d { display: block }");
      sees();
      const shown = [];
      const changes = {
        a: () => (style.display = "block"),
        b: () => styleMap.set("display", "block"),
        c: () => media.appendMedium("screen"),
        d: () => adopted.push(sheet),
      };
      for (const [id, change] of Object.entries(changes)) {
        change();
        shown.push(`paragraph "${id}" #${id}`);
        sees(...shown);
      }
    },
  },
  "rules are found whatever their selectors look like": {
    browser: true,
    html: `<style>.md\\:x, .\\32 xl, i[title="a, b)"], :is(u, s):not(.a, .b), .on > .Up::first-line, .on > .Up { display: none }</style>
      <b class="md:x">a</b><b class=2xl>b</b><i title="a, b)">c</i><s>d</s><p><b class=Up>e</b></p>`,
    tree: ['paragraph "e"'],
    run({ $, sees }) {
      $("p").className = "on";
      sees("paragraph");
    },
  },
  "::details-content can show a closed <details>, and an <object> its fallback": {
    browser: true,
    html: `<style>details::details-content { content-visibility: visible }</style>
      <details><summary>More</summary>Shown</details><object type=x/y>Instead</object>`,
    tree: ["group", '  button "More" [collapsed]', '  text "Shown"', 'text "Instead"'],
  },
  "a transparent modal obscures nothing": {
    html: drawer("opacity: 0"),
    tree: shop,
    run({ $, sees }) {
      $("div").style.opacity = "1";
      sees(...inDrawer);
    },
  },
  "nor does one that has slid off the screen, and the end of the slide is noticed": {
    browser: true,
    html: drawer("position: fixed; right: 0; transition: transform 20ms"),
    tree: inDrawer,
    async run({ $, event, flush, outline }) {
      $("div").style.transform = "translateX(100%)";
      flush();
      await event($("div"), "transitionend");
      flush();
      same(outline(true), shop);
    },
  },
  "rows are read in the order of aria-rowindex": {
    html: `<div role=table>${row(3, "c")}${row(1, "a")}${row(2, "b")}</div>`,
    run({ $, add, settle, outline }) {
      same(cells(outline), ["a", "b", "c"]);
      $("[aria-rowindex='1']").setAttribute("aria-rowindex", "9");
      add("[role=table]", row(5, "d"));
      settle();
      same(cells(outline), ["b", "c", "d", "a"]);
    },
  },
  "a flat tree's levels each count from 1, and keep their order": {
    html: `<div role=tree><p role=treeitem aria-level=1 aria-posinset=2>a</p><p role=treeitem aria-level=2 aria-posinset=1>b</p></div>`,
    tree: ["tree", '  treeitem "a" level:1', '  treeitem "b" level:2'],
  },
  "the first validation message that the browser shows is announced": {
    browser: true,
    html: "<form><input id=a><input id=b><input id=c></form>",
    run({ $, flush, heard }) {
      for (const id of ["a", "b", "c"]) $(`#${id}`).setCustomValidity(`Fix ${id}`);
      $("#a").addEventListener("invalid", (event) => event.preventDefault());
      $("form").checkValidity();
      flush();
      same(heard(), []);
      $("form").requestSubmit();
      flush();
      same(heard(), ["! Fix b"]);
    },
  },
};
