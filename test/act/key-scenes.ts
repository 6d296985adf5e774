import { briefly, says, unchecked, type Scene } from "./scene.ts";

const field = `label("Field")`;
const type = (text: string, more = "") => `typeText(${JSON.stringify(text)}, { into: ${field}${more} })`;
const holds = (text: string) => `.expect(exists(element(${field}, value(exactly(${JSON.stringify(text)})))))`;
const input = (attributes: string) => `<input aria-label="Field" id="f" ${attributes}>`;
const replace = ", replace: true";
const tabTo = (key: string, ...names: string[]) =>
  names.map((name) => `press("${key}").expect(focused(label("${name}")));`).join("");

export const keyScenes: Scene[] = [
  ...[
    ["text", "ab", "c d", "abc d"],
    ["email", "ada", "@example.com", "ada@example.com"],
    ["number", "1", "2.5", "12.5"],
  ].map(([kind, before, text, after]) => ({
    name: `typing adds to the end of a ${kind} field, replaces and clears`,
    page: input(`type="${kind}" value="${before}"`),
    steps: `${type(text)}${holds(after)}; ${type("70", replace)}${holds("70")}; ${type("1")}${holds("701")};
      ${type("", replace)}.expect(missing(element(${field}, value(contains("7")))))`,
  })),
  {
    name: "a click leaves the caret after the text",
    page: input(`value="ab"`),
    steps: `activate(${field})${unchecked}; typeText("c")${holds("abc")}`,
  },
  {
    name: "typing adds to a field that selects itself on focus",
    page: input(`value="ab" onfocus="this.select()"`),
    steps: type("c") + holds("abc"),
  },
  { name: "typing stops at maxlength", page: input(`maxlength="3"`), steps: type("abcdef") + holds("abc") },
  {
    name: "a read-only field takes no text",
    page: input(`readonly onkeydown="say('Wrong')"`),
    steps: type("a") + briefly,
    want: "elementDisabled",
    tells: "read-only",
  },
  {
    name: "a button takes no text",
    page: `<button onclick="say('Wrong')">Field</button>`,
    steps: type("a b") + briefly,
    want: "unsupported",
  },
  { name: "text needs somewhere to go", page: input(""), steps: `typeText("a")${briefly}`, want: "elementNotFound" },
  {
    name: "a cancelled key or edit adds nothing",
    page: `${input(`onkeydown="if (event.key === 'x') event.preventDefault()"`)}
      <script>$("f").addEventListener("beforeinput", (event) => event.data === "y" && event.preventDefault())</script>`,
    steps: type("axbyc") + holds("abc"),
  },
  {
    name: "a grapheme is one edit",
    page: input(`oninput="say(this.value.length)"`),
    steps: `${type("é👩‍👩‍👧")}.expect(appeared(label("9")), count(role("paragraph"), 2))`,
  },
  {
    name: "a field says change once, when it is left",
    page: input(`onchange="say(window.told ? 'Wrong' : 'Changed'); window.told = true"`) + `<button>Go</button>`,
    steps: `${type("ab")}.expect(missing(label("Changed"))); activate(label("Go"))${says("Changed")}`,
  },
  {
    name: "Enter says change once and submits",
    page: `<form onsubmit="event.preventDefault(); say(window.sent ? 'Wrong' : 'Sent ' + window.told); window.sent = true">
      ${input(`onchange="if (window.told) say('Wrong'); window.told = true"`)}<input><button>Send</button></form>`,
    steps: `${type("ab\n")}${says("Sent true")}; dismissKeyboard().expect(missing(label("Wrong")))`,
  },
  {
    name: "Enter doesn't submit past a disabled button",
    page: `<form onsubmit="event.preventDefault(); say('Wrong')">${input("")}<button disabled>Send</button></form>`,
    steps: type("ab\n") + holds("ab"),
  },
  {
    name: "a long text is inserted by lines, within a short timeout",
    page: `<textarea aria-label="Field" onkeyup="$('n').textContent = this.value.length"></textarea><p id="n"></p>`,
    steps: `${type(`${"word ".repeat(40)}\n`.repeat(20))}.expect(exists(label("4020")), { timeout: 2000 })`,
  },
  {
    name: "keys wait for a field whose value arrives in a later task",
    page: `${input("")}<script>let value = ""; const { port1, port2 } = window.MessageChannel ? new MessageChannel() : {};
      $("f").oninput = () => { port2.postMessage($("f").value); $("f").value = value; };
      port1.onmessage = ({ data }) => ($("f").value = value = data);</script>`,
    steps: type("abcd") + holds("abcd"),
    needs: ["driver"],
  },
  {
    name: "typing fails when the field loses the focus on the way",
    page: input(`oninput="this.replaceWith(this.cloneNode())"`),
    steps: type("abc") + unchecked,
    want: "elementNotFound",
    tells: "lost the focus",
  },
  {
    name: "replace fails in an editor that keeps its text",
    page: `<div role="textbox" aria-label="Field" contenteditable="true" onkeydown="if (event.ctrlKey || event.metaKey) return false">Old text</div>`,
    steps: type("New", replace) + unchecked,
    want: "unsupported",
    tells: "kept the text",
    needs: ["layout"],
  },
  {
    name: "a date field whose page cancels its clicks and keys is locked",
    page: input(`type="date" onclick="return false" onkeydown="return false" oninput="say('Wrong')"`),
    steps: type("2031-03-09") + unchecked,
    want: "elementDisabled",
    needs: ["layout"],
  },
  {
    name: "a textarea takes line breaks",
    page: `<textarea aria-label="Field" onchange="say(JSON.stringify(this.value))">a</textarea>`,
    steps: `${type("b\r\nc")}${unchecked}; dismissKeyboard()${says('"ab\\nc"')}`,
  },
  {
    name: "typing follows the focus through one-time-code boxes",
    page: `<div role="group" aria-label="Field" id="g">${`<input maxlength="1" oninput="this.nextSibling ? this.nextSibling.focus() : say([...$('g').children].map((box) => box.value).join('-'))">`.repeat(3)}</div>`,
    steps: type("123") + says("1-2-3"),
  },
  ...[
    ["date", "2031-03-09"],
    ["time", "14:30"],
    ["datetime-local", "2031-03-09T14:30"],
    ["color", "#336699"],
    ["range", "30"],
  ].map(([kind, text]) => ({
    name: `a ${kind} field takes a whole value`,
    page: input(`type="${kind}" onchange="say('Now ' + this.value)"`),
    steps: type(text) + says(`Now ${text}`),
  })),
  {
    name: "a date in another form is refused",
    page: input(`type="date" value="2030-01-01" oninput="say('Wrong')"`),
    steps: type("9 March") + briefly,
    want: "unsupported",
    tells: "2031-03-09",
  },
  {
    name: "an editor is added to and replaced",
    page: `<div role="textbox" aria-label="Field" contenteditable="true"><p>One</p></div>`,
    steps: `${type(" two")}.expect(updated(${field}, value("One two"))); ${type("Three", replace)}.expect(updated(${field}, value("Three")));
      press("Backspace").expect(updated(${field}, value("Thre")))`,
  },
  {
    name: "editing keys move the caret and delete",
    page: input(`value="abcd"`),
    steps: `${type("e")}${unchecked}; ${["Home", "Delete", "ArrowRight", "Shift+ArrowRight", "X", "End", "Backspace"].map((key) => `press("${key}")${unchecked};`).join("")}
      typeText("!")${holds("bXd!")}; press("ControlOrMeta+a")${unchecked}; typeText("z")${holds("z")}`,
  },
  {
    name: "Tab follows the browser's order",
    page: `<button>B</button><button disabled>No</button><button hidden>No</button><a>No</a><button tabindex="-1">No</button>
      <input type="radio" name="r" aria-label="No"><input type="radio" name="r" aria-label="C" checked>
      <div id="host"></div><div inert><button>No</button></div><input aria-label="E"><button tabindex="1">A</button>
      <script>$("host").attachShadow({ mode: "open" }).innerHTML = "<button>D</button>"</script>`,
    steps: tabTo("Tab", "A", "B", "C", "D", "E") + tabTo("Shift+Tab", "D", "C"),
  },
  {
    name: "Enter and Space activate",
    page: `<button onclick="say('Clicked ' + (window.n = (window.n ?? 0) + 1))">Go</button><input type="checkbox" aria-label="Box">`,
    steps: `press("Enter", { on: label("Go") })${says("Clicked 1")}; press("Space")${says("Clicked 2")};
      press("Space", { on: label("Box") }).expect(updated(label("Box"), traits("checked")))`,
  },
  {
    name: "arrows move in radio groups, selects and ranges",
    page: `<input type="radio" name="r" aria-label="A" checked><input type="radio" name="r" disabled><input type="radio" name="r" aria-label="B">
      <select aria-label="List"><option>One<option disabled>No<option>Two</select>${input(`type="range" value="50"`)}`,
    steps: `press("ArrowDown", { on: label("A") }).expect(updated(label("B"), traits("checked")), focused(label("B")));
      press("ArrowDown", { on: label("List") }).expect(updated(label("List"), value("Two")));
      press("ArrowLeft", { on: ${field} })${holds("49")}; press("End")${holds("100")}`,
  },
  {
    name: "a chord carries its modifiers and codes",
    page: `<script>addEventListener("keydown", (e) => e.code === "KeyK" && say([e.key, e.ctrlKey, e.altKey, e.keyCode].join()))</script>`,
    steps: `press("Control+k")${says("k,true,false,75")}`,
  },
  {
    name: "dismiss closes a popover, and then the dialog under it",
    page: `<button onclick="$('d').showModal()">Open</button>
      <dialog id="d" aria-label="Box"><button popovertarget="p">More</button><div id="p" popover>Tip</div></dialog>`,
    steps: `activate(label("Open")).expect(appeared(label("Box"))); activate(label("More")).expect(appeared(label("Tip")));
      dismiss().expect(disappeared(label("Tip")), exists(label("Box"))); dismiss().expect(disappeared(label("Box")))`,
    needs: ["layout"],
  },
  {
    name: "native fields step, within their limits",
    page:
      input(`type="number" value="8" max="10" step="2"`) +
      `<input type="range" aria-label="Level" step="any" value="50">`,
    steps: `increment(${field})${holds("10")}; increment(${field})${holds("10")}; decrement(${field})${holds("8")};
      increment(label("Level")).expect(updated(label("Level"), value("51")))`,
  },
  {
    name: "a numeric text field steps if it handles the arrows",
    page: input(
      `inputmode="numeric" value="3" onkeydown="if (event.key === 'ArrowUp') { event.preventDefault(); this.value++ }"`,
    ),
    steps: `increment(${field})${holds("4")}; decrement(${field})${briefly}`,
    want: "unsupported",
    tells: '"3" → "4"',
  },
  {
    name: "a slider that knows only left and right moves once",
    page: `<div role="slider" aria-label="Field" tabindex="0" aria-valuenow="5" style="height:20px"
      onkeydown="if (event.key === 'ArrowRight') this.setAttribute('aria-valuenow', +this.getAttribute('aria-valuenow') + 1)"></div>`,
    steps: `increment(${field})${holds("6")}`,
  },
  {
    name: "choose adds to a multiple select",
    page: `<select multiple aria-label="Field" onchange="say([...this.options].filter((o) => o.selected).map((o) => o.textContent).join())"><option>A</option><option>B</option><option>C</option></select>`,
    steps: `choose("A", { from: ${field} })${says("A")}; choose("C", { from: ${field} })${says("A,C")}`,
  },
  {
    name: "choose opens with ArrowDown, and closes the list but not its dialog",
    page: `<div role="dialog" aria-label="Box">${input(`role="combobox" aria-expanded="false" aria-controls="l"`)}
      <div id="l" role="listbox" hidden><div role="option" onmousedown="event.preventDefault()" onclick="say('Picked')">Red</div></div></div><script>
      const show = (open) => { $("l").hidden = !open; $("f").setAttribute("aria-expanded", open); };
      $("f").onkeydown = (event) => void (event.key === "ArrowDown" && show(true));
      $("f").onblur = () => show(false);
      addEventListener("keydown", (event) => event.key === "Escape" && say("Wrong"));</script>`,
    steps: `choose("Red", { from: ${field} }).expect(appeared(label("Picked")), missing(role("listbox")))`,
  },
  {
    name: "choose takes a link from the list that opens, and not one that was there before",
    page: `<ul><li><a href="#a" onclick="say('Wrong')">Red</a></ul><button aria-expanded="false" id="b">Field</button>
      <ul id="l" hidden><li><a href="#b" onclick="$('b').click(); say('Picked')">Red</a></ul>
      <script>$("b").onclick = () => $("b").setAttribute("aria-expanded", !($("l").hidden = !$("l").hidden))</script>`,
    steps: `choose("Red", { from: ${field} })${says("Picked")}`,
  },
  {
    name: "choose says what an open list holds when none of it is an option",
    page: `<div role="combobox" aria-label="Field" aria-expanded="true" tabindex="0"><div role="listbox"><p>Red</p></div></div>`,
    steps: `choose("Red", { from: ${field} })${briefly}`,
    want: "elementNotFound",
    tells: "A list opened",
    needs: ["noDriver"],
  },
  {
    name: "cut and paste go through the pasteboard",
    page:
      input(`value="one tw"`) +
      `<input aria-label="Other" onpaste="say('Pasted ' + event.clipboardData.getData('text'))">`,
    steps: `${type("o")}${unchecked}; edit("select")${unchecked}; edit("cut").expect(updated(${field}, value("one"))); activate(label("Other"))${unchecked};
      edit("paste").expect(updated(label("Other"), value("two")), appeared(label("Pasted two")));
      setPasteboard("three")${unchecked}; edit("selectAll")${unchecked}; edit("paste").expect(updated(label("Other"), value("three")))`,
  },
  {
    name: "the page's clipboard calls share the pasteboard",
    page: `${input("")}<button onclick="navigator.clipboard.writeText('link').then(() => say('Copied'))">Copy</button>
      <button onclick="navigator.clipboard.readText().then(say)">Read</button>`,
    steps: `activate(label("Copy"))${says("Copied")}; activate(${field})${unchecked}; edit("paste")${holds("link")};
      setPasteboard("code")${unchecked}; activate(label("Read"))${says("code")}`,
    needs: ["layout"],
  },
  {
    name: "an unknown clipboard is not pasted",
    page: input(""),
    steps: `activate(${field})${unchecked}; edit("paste")${briefly}`,
    want: "unsupported",
    needs: ["noDriver"],
  },
];
