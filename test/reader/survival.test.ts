// The agent shares a page with the app: nothing that the app names may break it, and the app must not notice it.
import { expect, onTestFinished, test } from "vitest";
import { faultHandlers, Hooks } from "../../device-agent/core/hooks.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";
import { serve } from "../support/serve.ts";

const { newPage } = useBrowser();

/** The page's own script uses only what it has saved, since it then replaces every global that it can. */
const hostile = `<h1>Order</h1>
<form id=order aria-label=Details onsubmit="return false"><label>Name <input id=who></label>
  <label>Size <select><option>Small<option>Large</select></label><label><input type=checkbox> Gift</label>
  <div style="height:3000px"></div><button id=pay>Pay</button></form>
<p role=status id=out></p><p id=faults></p><div id=named hidden></div>
<script>{
  const [form, out, faults, who] = ["order", "out", "faults", "who"].map((id) => document.getElementById(id));
  document.getElementById("pay").addEventListener("click", () => (out.textContent = "Paid by " + who.value));
  addEventListener("error", (event) => faults.append("Fault: " + event.message));
  for (const type of ["input", "change", "focusin", "focusout"]) addEventListener(type, (event) => event.stopImmediatePropagation(), true);
  const members = (object) => { const names = []; for (const name in object) names.push(name); return names; };
  const fields = [...members(form), "value", "type", "host", "defaultView", "contentDocument", "disabled", "data"];
  form.insertAdjacentHTML("beforeend", fields.map((name) => '<input type=hidden name="' + name + '">').join(""));
  document.getElementById("named").innerHTML = members(document).filter((name) => KEPT.indexOf(name) < 0).map((name) => '<form name="' + name + '"></form>').join("");
  Array.prototype.toJSON = function () { return "a list"; };
  Array.from = () => [];
  for (const name of ["reduce", "entries", "find", "flatMap", "some", "at"]) Array.prototype[name] = () => 7;
  String.prototype.startsWith = String.prototype.trim = () => 7;
  for (const name of REPLACED) window[name] = function () {};
}</script>`;
const taken = "Map Set Symbol WeakMap WeakSet Node Text Event Element innerWidth innerHeight scrollY parent".split(" ");
const everything = [
  ...taken,
  ..."JSON Reflect Proxy Math Number URL MutationObserver ResizeObserver MouseEvent PointerEvent KeyboardEvent InputEvent getComputedStyle matchMedia getSelection scrollTo".split(
    " ",
  ),
];
const page = (replaced, kept = []) =>
  `<script>const REPLACED = ${JSON.stringify(replaced)}, KEPT = ${JSON.stringify(kept)}</script>${hostile}`;
const order = `typeText("Ada", { into: label("Name") }).expect(updated(label("Name"), value("Ada")));
  choose("Large", { from: label("Size") }).expect(updated(label("Size"), value("Large")));
  activate(label("Gift")).expect(exists(element(label("Gift"), traits("checked"))));
  activate(css("#pay")).expect(notification("Paid by Ada"), inView(label("Pay")), missing(label(contains("Fault"))));`;

test("an app that replaces globals, hides members behind named elements and stops events is still read", async () => {
  const { device } = await dialled(await newPage(), html(page(everything)));
  await run(device, order);
  expect(device.mirror.place.title).toBe("Test");
});

// Playwright's own scripts in the page need some of the globals.
test("so is one under Playwright", async () => {
  await run((await attached(await newPage(), html(page(taken)))).device, order);
});

// Such a frame's agent reports through Playwright's own binding, as every agent does in Firefox and WebKit.
test("and one in a frame of another origin", async () => {
  const inner = await serve({ "/": `<!doctype html>${page(taken)}` });
  onTestFinished(() => inner.close());
  const { device } = await attached(await newPage(), html(`<iframe title=Order src="${inner.url}"></iframe>`));
  await run(device, `activate(label("Pay")).expect(notification("Paid by"))`);
});

test("and one that did so before the agent came", async () => {
  const site = await serve({
    "/": `<!doctype html>${page(taken.filter((name) => !/Map|Set|Symbol/.test(name) || name === "WeakSet"))}`,
  });
  const tab = await newPage();
  await tab.goto(site.url);
  const device = await attach(tab);
  onTestFinished(() => device.close().then(site.close));
  await run(device, order);
});

test.for([
  "var Promise = function () {}",
  "var Symbol = function () {}",
  "var globalThis = 7",
  "Object.prototype.value = 7",
])("and one that ran `%s` before the agent came", async (source) => {
  const site = await serve({ "/": `<!doctype html>${page([])}<script>${source}</script>` });
  const tab = await newPage();
  await tab.goto(site.url);
  const device = await attach(tab);
  onTestFinished(() => device.close().then(site.close));
  await run(device, order);
});

test("attach rejects if the agent can't start", async () => {
  const tab = await newPage();
  await tab.setContent("<script>EventTarget.prototype.dispatchEvent = null</script>");
  await expect(attach(tab)).rejects.toThrow("The agent couldn't start in the page: TypeError");
});

test("and one that declares a variable named globalThis", async () => {
  const { device } = await dialled(await newPage(), html(`<script>let globalThis = 7</script>${page([])}`));
  await run(device, order);
});

/** All that an app can learn by looking at the platform's functions. It runs in the page. */
function describePlatform() {
  const lines = [];
  const source = (fn) => `${fn.name}/${fn.length} ${Function.prototype.toString.call(fn)} ${String(fn)}`;
  function look(path, owner) {
    for (const [key, { value, get, set, ...flags }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const functions = [value, get, set].filter((each) => typeof each === "function");
      if (functions.length === 0 || /buttonHeist|playwright|^agent$|^__/i.test(key)) continue;
      lines.push(`${path}.${key} ${JSON.stringify(flags)} ${functions.map(source).join()}`);
      if (owner !== window || !value?.prototype) continue;
      lines.push(`${key} makes itself: ${value.prototype.constructor === value}`);
      look(key, value);
      look(`${key}.prototype`, value.prototype);
    }
  }
  for (const [path, owner] of Object.entries({ window, document, history, navigator, performance, console }))
    look(path, owner);
  return lines;
}

test("every function of the platform looks the same with the agent as without", async () => {
  const { device, page: watched, site } = await attached(await newPage(), html("<button>Go</button>"));
  await run(device, `activate(label("Go"))`);
  const plain = await newPage();
  await plain.goto(site.url);
  const [without, withAgent] = await Promise.all(
    [plain, watched].map(async (each) => new Set(await each.evaluate(describePlatform))),
  );
  expect(without.size).toBeGreaterThan(5000);
  expect([...withAgent].filter((line) => !without.has(line))).toEqual([]);
});

test("an error in a hook or a listener goes to the agent, and the app's call goes on as written", () => {
  const faults = [];
  const onFault = (error) => faults.push(error.message);
  faultHandlers.add(onFault);
  const hooks = new Hooks();
  onTestFinished(() => (hooks.undo(), void faultHandlers.delete(onFault)));
  const fail = (message) => () => {
    throw new Error(message);
  };
  const app = { calls: 0, before: () => ++app.calls, after: () => ++app.calls, broken: fail("the app's") };
  hooks.method(app, "before", fail("before"));
  hooks.after(app, "after", fail("after"));
  hooks.method(app, "broken", fail("caused by the app"));
  const target = new EventTarget();
  hooks.listen(target, "ping", fail("listener"));
  expect([app.before(), app.after(), target.dispatchEvent(new Event("ping"))]).toEqual([1, 2, true]);
  expect(app.broken).toThrow("the app's");
  expect(faults).toEqual(["before", "after", "listener"]);
});

test("under Playwright, no absence is proved over a declarative closed root, however it is laid out", async () => {
  const card = "<x-card><template shadowrootmode=closed><p>Declined</p><slot></slot></template><b>Visa</b></x-card>";
  const { device } = await attached(await newPage(), html(card));
  await run(device, `waitFor(missing(label("Declined")))`, "unsupported");
});

test.for(
  Object.entries({
    "a script attached": `<script>
    const card = document.createElement("div");
    card.attachShadow({ mode: "closed", clonable: true }).append("Declined");
  </script>`,
    "a template declares": `<template id=cards><div><template shadowrootmode=closed shadowrootclonable>Declined</template></div></template>
    <script>const card = cards.content</script>`,
  }),
)("nor over the copy of a closed root that %s", async ([, source]) => {
  const body = `${source}<button onclick="this.after(card.cloneNode(true))">Pay</button>`;
  const { device } = await attached(await newPage(), html(body));
  await run(device, `waitFor(missing(label("Declined")))`);
  await run(device, `activate(label("Pay")).expect(missing(label("Declined")))`, "unsupported");
});

test("an edit to the keyframes of an animation is seen", async () => {
  const edits = [
    "rule.cssRules[0].style.visibility = 'visible'",
    "rule.appendRule('to { visibility: hidden }')",
    "rule.cssRules[1].keyText = 'from'",
    "note.getAnimations()[0].effect.setKeyframes({ visibility: ['hidden', 'hidden'] })",
  ];
  const body = `<style>@keyframes hide { to { visibility: hidden } }</style><p id=note style="animation: hide 0s forwards">Note</p>
    <script>const rule = document.styleSheets[0].cssRules[0]</script>
    ${edits.map((edit, index) => `<button onclick="${edit}">Edit ${index}</button>`).join("")}`;
  const { device } = await attached(await newPage(), html(body));
  for (const index of edits.keys())
    await run(
      device,
      `activate(label("Edit ${index}")).expect(${index % 2 ? "disappeared" : "appeared"}(label("Note")))`,
    );
});
