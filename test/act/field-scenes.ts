// Markup that real apps have, on which a plain click or key gives the wrong verdict.
import { briefly, says, unchecked, type Scene } from "./scene.ts";

const go = `activate(label("Go"))`;
const done = `onclick="say('Done')"`;
const wrong = `onclick="say('Wrong')"`;
const button = (handler: string) => `<button ${handler}>Go</button>`;
const type = (text: string, more = "") => `typeText("${text}", { into: label("Field")${more} })`;
const holds = (text: string) => `.expect(exists(element(label("Field"), value("${text}"))))`;
const field = (attributes: string) => `<input aria-label="Field" ${attributes}>`;
const layout: Scene["needs"] = ["layout"];

const refused = (name: string, want: string, page: string, steps = go, needs = layout): Scene => ({
  name,
  page,
  steps: steps + briefly,
  want,
  needs,
});
const reached = (name: string, page: string, steps = go, needs = layout): Scene => ({
  name,
  page,
  steps: steps + says("Done"),
  needs,
});

const popover = `<button popovertarget="p">Open</button><div popover id="p">Tip <button>Inside</button></div>`;
const opens = `activate(label("Open")).expect(appeared(label("Tip")), updated(label("Open"), traits("expanded")));`;
const short = `<form onsubmit="say('Sent'); return false">${field(`minlength="5"`)}<button>Go</button></form>`;

export const fieldScenes: Scene[] = [
  reached(
    "a form whose fields are named like its own properties",
    `<form onsubmit="say('Done'); return false">${["localName", "parentElement", "firstChild"].map((name) => `<input aria-label="${name}" name="${name}">`).join("")}<button>Go</button></form>`,
    `typeText("a", { into: label("localName") }); ${go}`,
  ),
  reached(
    "a wrapper that one control fills gives it the click",
    `<span id="box" style="display:inline-flex"><input type="checkbox" style="margin:0" onchange="say('Done')"></span>`,
    `activate(identifier("box"))`,
    [],
  ),
  refused(
    "a part of a disabled control is disabled",
    "elementDisabled",
    `<div aria-disabled="true" ${wrong}>Go</div>`,
    go,
    [],
  ),
  refused(
    "a wrapper that a disabled control fills is disabled",
    "elementDisabled",
    `<span id="box" style="display:inline-flex" ${wrong}><button disabled>Go</button></span>`,
    `activate(identifier("box"))`,
    [],
  ),
  refused(
    "a rule's pointer-events: none reaches a button from above",
    "elementCovered",
    `<style>.busy { pointer-events: none }</style><div class="busy"><p>${button(wrong)}</p></div>`,
    go,
    ["noDriver"],
  ),
  refused(
    "choose says that a datalist takes typing",
    "unsupported",
    `${field(`list="towns"`)}<datalist id="towns"><option value="Cork"></option></datalist>`,
    `choose("Cork", { from: label("Field") })`,
    [],
  ),
  refused(
    "a link in a shut drawer is no skip link",
    "elementCovered",
    `<nav style="position:fixed;inset:0 100% 0 -200px"><a href="#top" ${wrong}>Go</a></nav>`,
  ),
  refused(
    "a page that can't be scrolled is not",
    "elementCovered",
    `<body style="overflow:hidden"><div style="height:3000px"></div>${button(wrong)}`,
  ),
  refused(
    "a veil over a custom checkbox is not its drawing",
    "elementCovered",
    `<div><input type="checkbox" aria-label="Go" style="opacity:0" ${wrong}>Text<div style="position:fixed;inset:0"></div></div>`,
  ),
  ...["clip-path:inset(0 0 100%)", "transform:scaleY(0)"].map((style) =>
    refused(
      `a menu shut by ${style} is out of reach`,
      "elementCovered",
      `<main style="padding:9px"><div style="${style}">${button(wrong)}</div></main>`,
    ),
  ),
  reached(
    "scrolling sideways finds the gap beside a sticky column",
    `<div style="width:400px;overflow:auto"><table><td style="min-width:600px">A<td>${button(done)}<td style="min-width:600px">B
      <td style="position:sticky;right:0;min-width:250px">C</table></div>`,
  ),
  reached(
    "an image map's area is clicked",
    `<img alt="Map" usemap="#m" width="200" height="200" style="margin-top:2000px" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
      <map name="m"><area alt="Go" href="#a" shape="circle" coords="30,30,20" ${done}></map>`,
  ),
  reached("a canvas's own controls are activated", `<canvas>${button(done)}</canvas>`),
  {
    name: "what the press hides gets no click",
    page: `${field(`onblur="$('list').hidden = true"`)}<div id="list">${button(wrong)}</div>`,
    steps: `${type("a")}${unchecked}; ${go}.expect(disappeared(label("Go")))`,
    needs: layout,
  },
  {
    name: "a click outside a popover closes it, and one inside or on its button is its own",
    page: popover + button(""),
    steps: `${opens} activate(label("Inside")).expect(never(disappeared(label("Tip"))));
      activate(label("Open")).expect(disappeared(label("Tip")), updated(label("Open"), traits("collapsed")));
      ${opens} ${go}.expect(disappeared(label("Tip")))`,
    needs: layout,
  },
  {
    name: "a click on the backdrop closes a dialog that allows it",
    page: `<dialog id="d" closedby="any">${button("")}</dialog><script>$("d").showModal()</script>`,
    steps: `${go}.expect(never(disappeared(label("Go")))); oneFingerTap({ x: 3, y: 200 }).expect(disappeared(label("Go")))`,
    needs: layout,
  },
  {
    name: "an option is chosen from a select that refills itself on focus",
    page: `<select aria-label="Field" onfocus="this.innerHTML = '<option>a</option><option>b</option>'"><option>a</option><option>b</option></select>`,
    steps: `choose("b", { from: label("Field") })${holds("b")}`,
    needs: layout,
  },
  {
    name: "typing waits for a mask that sets itself up after the focus",
    page: field(`onfocus="setTimeout(() => (this.value = '+1 '), 10)"`),
    steps: type("555") + holds("+1 555"),
  },
  {
    name: "a timer with no delay, and the promises that it settles, run between one key and the next",
    page: field(`oninput="setTimeout(async () => { await 0; this.value += '-' })"`),
    steps: type("abcd") + holds("a-b-c-d-"),
    needs: ["driver"],
  },
  {
    name: "typing waits for a box that passes the focus on at the next frame",
    page: `<div role="group" aria-label="Field">${`<input maxlength="1" oninput="requestAnimationFrame(() => this.nextSibling?.focus())">`.repeat(3)}</div>`,
    steps: `${type("abc")}.expect(exists(value("a")), exists(value("b")), exists(value("c")))`,
    needs: layout,
  },
  {
    name: "a field that is read-only only until it is entered takes text",
    page: field(`readonly onfocus="this.readOnly = false"`),
    steps: type("a") + holds("a"),
  },
  {
    name: "a field that turns into a date field takes a whole date",
    page: field(`onfocus="this.type = 'date'"`),
    steps: type("2031-03-09") + holds("2031-03-09"),
  },
  {
    name: "a text under minlength holds its form back until it is long enough",
    page: short,
    steps: `${type("ab")}${unchecked}; ${go}.expect(never(appeared(label("Sent"))));
      ${type("cde")}${unchecked}; ${go}${says("Sent")}`,
  },
  {
    name: "a press says which button it is, and a label passes the focus to its field",
    page: `<label for="f" data-testid="l" onmousedown="say('Button ' + event.which)">Field</label><input id="f">`,
    steps: `activate(identifier("l")).expect(appeared(label("Button 1")), focused(role("textbox")))`,
  },
  {
    name: "a text under minlength is invalid",
    page: short,
    steps: `${type("ab")}.expect(updated(label("Field"), traits("invalid")))`,
    needs: ["driver"],
  },
  {
    name: ":user-invalid shows an error once the field is left",
    page: `<style>b { display: none } :user-invalid + b { display: block }</style>${field(`type="email"`)}<b>Bad</b>${button("")}`,
    steps: `${type("a")}.expect(missing(label("Bad"))); ${go}.expect(appeared(label("Bad")))`,
    needs: ["driver"],
  },
];
