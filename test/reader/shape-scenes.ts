import { inspect, watchInternals } from "./probe.ts";
import { same } from "./scene.ts";

export const shapeScenes = {
  "inline text is one node, and links and blocks end a run": {
    html: `<div><p id=t>To pay: <b>4</b><small>.50</small></p>loose <i>text</i><div>a<br>b</div><p>Read <a href=#>this</a> now</p></div>`,
    tree: [
      'paragraph "To pay: 4.50" #t',
      'text "loose text"',
      'text "a b"',
      "paragraph",
      '  text "Read"',
      '  link "this" url:#',
      '  text "now"',
    ],
  },
  "an identified span is found alone and as part of its sentence": {
    html: `<p>Count: <span id=n>0</span></p><div><span data-testid=total>5</span></div><button>Cart <b data-testid=c>3</b></button>`,
    tree: ['paragraph "Count: 0"', '  generic "0" #n', 'text "5" #total', 'button "Cart 3"', '  generic "3" #c'],
  },
  "text that only names a control is not a second element": {
    html: `<label>Name <input></label><div id=v>Volume</div><div role=slider aria-labelledby=v aria-valuenow=3 aria-valuetext=Low></div>
      <h2 id=h>Town</h2><input aria-labelledby=h><label>Upload <input type=file hidden></label>`,
    tree: [
      'textbox "Name"',
      "generic #v",
      'slider "Volume" = "Low" [adjustable]',
      'heading "Town" #h level:2',
      'textbox "Town"',
      'text "Upload"',
    ],
    run({ $, outline, flush }) {
      $("[role=slider]").remove();
      flush();
      same(outline()[1], 'text "Volume" #v');
    },
  },
  "a status or a named wrapper has its text as its value": {
    html: `<div aria-label=subtotal>1 item</div><output>3</output>`,
    tree: ['generic "subtotal" = "1 item"', '  text "1 item"', 'status = "3"', '  text "3"'],
  },
  "cells are named from their content, and rows only in a grid": {
    html: `<table><tr><th>Who</th><td><div>Ada</div><div>ada@x</div></td></tr></table><div role=grid><div role=row><div role=gridcell>a</div></div></div>`,
    tree: [
      "table rowCount:1 columnCount:2",
      "  rowgroup",
      "    row",
      '      rowheader "Who"',
      '      cell "Ada ada@x"',
      '        text "Ada"',
      '        text "ada@x"',
      "grid",
      '  row "a"',
      '    gridcell "a"',
    ],
  },
  "a select has closed options, and follows its properties": {
    html: `<select aria-label=Size><option>S</option><optgroup label=Gone disabled><option>L</option></optgroup></select>`,
    async run({ $, sees, signals }) {
      await signals(() => ($("select").selectedIndex = 1));
      sees(
        'combobox "Size" = "L" [collapsed,popupButton]',
        '  option "S" closed',
        '  group "Gone" [notEnabled] closed',
        '    option "L" [notEnabled,selected] closed',
      );
    },
  },
  "a secret field stays secret once it is revealed": {
    html: `<input type=password value=x><input autocomplete="billing cc-number"><input autocomplete=one-time-code><input autocomplete=email>`,
    run({ $, sees }) {
      $("input").type = "text";
      sees('textbox = "x" secret', "textbox secret", "textbox secret", "textbox");
    },
  },
  "a text keeps its id when only its words change": {
    html: `<div>one</div><ul><li>two <button>x</button></li></ul>`,
    run({ $, flush, nodes }) {
      const before = [...nodes.values()].filter(({ role }) => role === "text").map(({ id }) => id);
      $("div").textContent = "three";
      $("li").firstChild.replaceWith("four");
      const { put, remove } = flush();
      same([put.map(({ id }) => id).toSorted(), remove], [before.toSorted(), undefined]);
    },
  },
  "a change to a long list reads and sends only what changed": {
    html: `<style>li + li::before { content: "" } .on b { display: none } li:last-child { display: block }</style><ul>${"<li><b>row</b></li>".repeat(300)}</ul>`,
    run({ window, add, flush, $ }) {
      let reads = 0;
      const { getAttributeNames } = window.Element.prototype;
      window.Element.prototype.getAttributeNames = function () {
        reads++;
        return getAttributeNames.call(this);
      };
      add("ul", "<li>new</li>");
      $("li").className = "on";
      const { put, remove } = flush();
      window.Element.prototype.getAttributeNames = getAttributeNames;
      same([put.length, remove.length, reads < 12], [2, 1, true]);
    },
  },
  "a property write restyles what :checked reaches": {
    html: `<style>:checked + p { display: none }</style><input type=checkbox><p>Off</p>`,
    async run({ $, sees, signals }) {
      await signals(() => ($("input").checked = true));
      sees("checkbox [checked]");
    },
  },
  "properties, sibling radios and resets are seen": {
    html: `<form><input type=radio name=r checked><input type=radio name=r id=b><input id=t value=a></form>`,
    async run({ $, sees, signals }) {
      await signals(() => ($("#b").checked = true));
      await signals(() => ($("#t").value = "b"));
      sees("form", "  radio [radioButton]", "  radio #b [checked,radioButton]", '  textbox = "b" #t');
      await signals(() => $("form").reset());
      sees("form", "  radio [checked,radioButton]", "  radio #b [radioButton]", '  textbox = "a" #t');
    },
  },
  "a field that React mounted before we came is seen, and left as it was": {
    html: "<input>",
    prepare({ window, $ }) {
      const { get, set } = Object.getOwnPropertyDescriptor(window.HTMLInputElement.prototype, "value");
      Object.defineProperty($("input"), "value", { configurable: true, get, set });
      $("input").original = set;
    },
    async run({ window, $, sees, signals, reader }) {
      await signals(() => ($("input").value = "x"));
      sees('textbox = "x"');
      reader.stop();
      const setters = [$("input"), window.HTMLInputElement.prototype].map(
        (owner) => Object.getOwnPropertyDescriptor(owner, "value").set,
      );
      same(
        setters.map((set) => set === $("input").original),
        [true, true],
      );
    },
  },
  "a late shadow root is read, and its host's test id goes to the control": {
    html: `<div data-testid=save>Save</div>`,
    async run({ $, sees, signals }) {
      await signals(() => ($("div").attachShadow({ mode: "open" }).innerHTML = "<button><slot></slot></button>"));
      sees("generic", '  button "Save" #save');
      $("div").textContent = "Saved";
      sees("generic", '  button "Saved" #save');
    },
  },
  "rules that scripts add or edit are seen": {
    html: `<style></style><p>a</p>`,
    async run({ $, sees, signals }) {
      const { sheet } = $("style");
      await signals(() => sheet.insertRule("p { display: none }"));
      sees();
      await signals(() => sheet.deleteRule(0));
      sees('paragraph "a"');
    },
  },
  "generated content and text-transform are read, without icon glyphs": {
    html: String.raw`<style>button { text-transform: uppercase } button::before { content: "\f0c7" } p::after { content: " *" }</style><button>Save</button><p>Name</p>`,
    tree: ['button "SAVE"', 'paragraph "Name *"'],
  },
  "generated text in a block of its own is apart, or unspoken if it is only a separator": {
    browser: true,
    html: `<style>p::before { content: "/"; float: left } div::after { content: "Tip"; position: absolute }</style><p>Cart</p><div>Info</div>`,
    tree: ['paragraph "Cart"', 'text "Info"', 'text "Tip"'],
  },
  "a button labelled by its label and itself says each once": {
    html: `<label id=l for=b>Colour</label><button id=b aria-labelledby="l b">Red</button>`,
    tree: ['button "Colour Red" #b'],
  },
  "a component that hides its own children, as Stencil's do, is still read": {
    before(window) {
      window.customElements.define(
        "x-scoped",
        class extends window.HTMLElement {
          get firstChild() {
            return null;
          }
        },
      );
    },
    html: "",
    browser: true,
    run({ add, sees }) {
      add("body", "<x-scoped><label>Name <input></label></x-scoped>");
      sees('textbox "Name"');
    },
  },
  "an anchor with a click handler is a link": {
    html: "<a>Delete</a>",
    tree: ['text "Delete"'],
    async run({ $, sees, signals }) {
      await signals(() => ($("a").onclick = () => {}));
      sees('link "Delete"');
    },
  },
  "a form's and a select's own attributes are seen": {
    html: "<form><p>Terms</p></form><select></select>",
    run({ $, sees }) {
      $("form").hidden = true;
      $("select").disabled = true;
      sees("combobox [collapsed,notEnabled,popupButton]");
    },
  },
  "aria-owns moves a node": {
    html: `<ul aria-owns=b><li>a</li></ul><li id=b>b</li>`,
    tree: ["list", "  listitem", '    text "a"', "  listitem #b", '    text "b"'],
  },
  "the focus and the active descendant are both reported": {
    html: `<input role=combobox aria-label=Who aria-activedescendant=o><ul role=listbox><li role=option id=o>Ada</li></ul>`,
    run({ $, flush, state, nodes }) {
      $("input").focus();
      flush();
      same([nodes.get(state.focus).label, nodes.get(state.active).label], ["Who", "Ada"]);
      $("input").remove();
      flush();
      same([state.focus, state.active], [0, 0]);
    },
  },
  "a route has its query only when a new entry changed it": {
    html: "",
    run({ window: { history }, flush, state }) {
      const routes = [
        ["pushState", "/a?page=1"],
        ["replaceState", "/a?page=1&q=x"],
        ["pushState", "/a?page=1&q=x#top"],
        ["pushState", "/a?page=2"],
        ["replaceState", "/b#/inbox"],
      ].map(([method, url]) => (history[method](null, "", url), flush(), state.place.route));
      same(routes, ["/a?page=1", "/a?page=1", "/a?page=1", "/a?page=2", "/b#/inbox"]);
    },
  },
  "hidden elements are listed with what hides them": {
    html: `<details><summary>More</summary><button>Reset</button></details><div id=menu style="display:none"><a href=#>Home</a></div><p aria-hidden=true>Soon</p>`,
    run({ reader }) {
      same(
        reader
          .hidden()
          .filter(({ label }) => label)
          .map(({ role, label, hiddenBy }) => `${role} ${label}: ${hiddenBy}`),
        [
          "button Reset: a closed <details>",
          'link Home: display: none on <div id="menu">',
          "text Soon: aria-hidden on <p>",
        ],
      );
    },
  },
  "text that a name hides is listed with the attribute that gave the name": {
    html: `<button aria-labelledby="" aria-label=Cut>A</button><button aria-labelledby=none aria-label=Copy>B</button>
      <button aria-labelledby=name aria-label=Unused>C</button><p id=name>Paste</p>`,
    run({ reader }) {
      same(
        reader.hidden().map(({ hiddenBy }) => hiddenBy),
        [
          'the aria-label of <button>, which names it "Cut"',
          'the aria-label of <button>, which names it "Copy"',
          'the aria-labelledby of <button>, which names it "Paste"',
        ],
      );
    },
  },
  "ElementInternals give roles and states": {
    browser: true,
    before(window) {
      watchInternals(window);
      window.customElements.define(
        "x-tick",
        class extends window.HTMLElement {
          internals = Object.assign(this.attachInternals(), { role: "checkbox", ariaChecked: "false" });
        },
      );
    },
    html: `<style>x-tick:state(on) + p { display: none }</style><x-tick>Wrap</x-tick><p>Off</p>`,
    tree: ['checkbox "Wrap"', 'paragraph "Off"'],
    async run({ $, sees, signals }) {
      await signals(() => ($("x-tick").internals.ariaChecked = "true"));
      sees('checkbox "Wrap" [checked]', 'paragraph "Off"');
      await signals(() => $("x-tick").internals.states.add("on"));
      sees('checkbox "Wrap" [checked]');
      same(inspect($("x-tick")).role, "checkbox");
    },
  },
  "a reflected label is followed": {
    browser: true,
    html: "<b hidden>One</b><input>",
    run({ $, sees }) {
      $("input").ariaLabelledByElements = [$("b")];
      sees('textbox "One"');
      $("b").textContent = "Two";
      sees('textbox "Two"');
    },
  },
  ":defined, :target, animations and transitions are seen": {
    browser: true,
    html: `<style>x-late:not(:defined), #t:not(:target) { display: none } .out { visibility: hidden; transition: visibility 20ms }</style>
      <x-late>Late</x-late><p id=t>Target</p><p id=a>Animated</p><p id=f>Fades</p>`,
    async run({ window, $, sees, signals, event, flush }) {
      await signals(() => window.customElements.define("x-late", class extends window.HTMLElement {}));
      await signals(() => ((window.location.hash = "t"), event(window, "hashchange")));
      const animation = $("#a").animate({ visibility: ["visible", "hidden"] }, { duration: 20, fill: "forwards" });
      flush();
      await signals(() => event(animation, "finish"));
      $("#f").className = "out";
      flush();
      await signals(() => event($("#f"), "transitionend"));
      sees('text "Late"', 'paragraph "Target" #t');
    },
  },
  "interactivity: inert hides, and a customised select is one control": {
    browser: true,
    html: `<style>.off { interactivity: inert } select { appearance: base-select }</style><p>Text</p>
      <select><button><selectedcontent></selectedcontent></button><option><i aria-hidden=true>*</i> Cat</option></select>`,
    run({ $, sees }) {
      $("p").className = "off";
      sees('combobox = "Cat" [collapsed,popupButton]', '  option "Cat" [selected] closed');
    },
  },
  "what one animation shows and hides again is seen between its events": {
    browser: true,
    html: `<style>p { visibility: hidden } .on { animation: toast 1000s }
      @keyframes toast { 0%, 20% { visibility: hidden } 30%, 80% { visibility: visible } }</style><p>Saved</p>`,
    async run({ $, sees, signals, event }) {
      $("p").className = "on";
      await event($("p"), "animationstart");
      sees();
      // A new delay moves it on with no event, as time would.
      $("p").getAnimations()[0].effect.updateTiming({ delay: -500_000 });
      await signals(() => new Promise((resolve) => setTimeout(resolve, 20)));
      sees('paragraph "Saved"');
    },
  },
  "a class on a distant ancestor restyles": {
    html: "<style>.shut b { display: none }</style><div><p><b>Text</b></p></div>",
    run({ $, sees }) {
      sees('paragraph "Text"');
      $("div").className = "shut";
      sees("paragraph");
    },
  },
  "only the first slot of a name takes its nodes, and a host inside a shadow root can have the focus": {
    html: "<div>Text</div>",
    run({ $, sees, state, line }) {
      const root = $("div").attachShadow({ mode: "open" });
      root.innerHTML = "<h1><slot></slot></h1><p><slot></slot></p><span role=button tabindex=0></span>";
      root.lastChild.attachShadow({ mode: "open" }).innerHTML = "Go";
      root.lastChild.focus();
      sees('heading "Text" level:1', "paragraph", 'button "Go"');
      same(line(state.focus), 'button "Go"');
    },
  },
  "a span whose text becomes a block is no longer part of a sentence": {
    html: "<div>Of <span id=n><b>4</b></span></div>",
    run({ $, sees }) {
      $("b").style.display = "block";
      sees('text "Of"', 'text "4" #n');
    },
  },
  "a container query is seen when its container changes size": {
    browser: true,
    html: `<style>main { container-type: inline-size } @container (width < 100px) { p { display: none } }</style><div><main><p>Wide</p></main></div>`,
    run({ $, sees }) {
      $("div").style.width = "50px";
      sees("main");
    },
  },
  "a container query costs nothing until an element matches its selector": {
    browser: true,
    html: `<style>main { container-type: inline-size } @container (width < 100px) { .tight > * { display: none } }</style><div><main><p>Wide</p></main></div>`,
    run({ window, $, sees, flush }) {
      const { getComputedStyle } = window;
      let reads = 0;
      window.getComputedStyle = (...args) => (reads++, getComputedStyle(...args));
      flush();
      same(reads, 0);
      $("main").className = "tight";
      sees("main", '  paragraph "Wide"');
      same(reads > 0, true);
      $("div").style.width = "50px";
      sees("main");
    },
  },
  "frames are read as they load and navigate, and a foreign one is unreadable": {
    browser: true,
    html: "",
    async run({ $, add, sees, event }) {
      add("body", `<iframe title=Pay srcdoc="<input aria-label=Word>"></iframe>`);
      await event($("iframe"), "load");
      sees('iframe "Pay"', '  textbox "Word"');
      $("iframe").contentDocument.querySelector("input").value = "x";
      sees('iframe "Pay"', '  textbox "Word" = "x"');
      $("iframe").srcdoc = "<p>Next</p>";
      await event($("iframe"), "load");
      sees('iframe "Pay"', '  paragraph "Next"');
      $("iframe").setAttribute("sandbox", "");
      $("iframe").srcdoc = "<p>Foreign</p>";
      await event($("iframe"), "load");
      sees('iframe "Pay" unreadable');
    },
  },
};
