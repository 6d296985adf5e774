import { expect, onTestFinished, test } from "vitest";
import { attach } from "../../src/devices/page/attach.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, html, run } from "../support/rigs.ts";
import { serve } from "../support/serve.ts";

const { newPage } = useBrowser();

/** Another site, so that Chromium gives its frames a process of their own. */
async function foreign(routes) {
  const site = await serve(routes);
  onTestFinished(site.close);
  return site.url.replace("127.0.0.1", "localhost");
}

async function framed(inner, outer = (frame) => frame, routes = {}) {
  const frame = `<iframe title="Payment" src="${await foreign({ "/": inner, ...routes })}/"></iframe>`;
  return attached(await newPage(), html(outer(frame)));
}

const form = `<label>Name <input id="who"></label>
  <button onclick="out.textContent = 'Hello ' + who.value; parent.postMessage(who.value, '*')">Send</button>
  <p id="out" role="status"></p>`;
const listening = (code) => `<p id="out"></p><script>onmessage = ({ data }) => { ${code} }</script>`;

test("a frame's controls are part of the interface, with its focus, keys and announcements", async () => {
  const { device } = await framed(form, (frame) => frame + listening(`out.textContent = "Got " + data`));
  await run(
    device,
    `typeText("Ada", { into: within(label("Payment"), label("Name")) }).expect(focused(label("Name")));
     typeText("m").expect(updated(label("Name"), value("Adam")));
     press("Tab").expect(focused(label("Send")));
     activate(label("Send")).expect(notification("Hello Adam"), appeared(label("Got Adam")), missing(label("Error")));`,
  );
});

test("frames that were there before attach are read, at any depth", async () => {
  const deepest = await serve({ "/": form });
  onTestFinished(deepest.close);
  const middle = await foreign({ "/": `<iframe src="${deepest.url}"></iframe>` });
  const site = await serve({ "/": `<iframe src="/same"></iframe>`, "/same": `<iframe src="${middle}"></iframe>` });
  onTestFinished(site.close);
  const page = await newPage();
  await page.goto(site.url);
  await run(await attach(page), `activate(label("Send")).expect(appeared(label("Hello")));`);
});

test("settling covers the page's answer to a frame", async () => {
  const { device } = await framed(
    form,
    (frame) => frame + listening(`setTimeout(() => (out.textContent = "Error"), 200)`),
  );
  await run(device, `activate(label("Send")).expect(never(appeared(label("Error"))));`, "expectationUnmet");
});

test("settling covers a frame's answer to the page", async () => {
  const { device } = await framed(
    listening(`setTimeout(() => (out.textContent = "Error"), 200)`),
    (frame) => `${frame}<button onclick="frames[0].postMessage(1, '*')">Pay</button>`,
  );
  await run(device, `activate(label("Pay")).expect(never(appeared(label("Error"))));`, "expectationUnmet");
});

test("a frame comes, navigates, hides, shows and removes itself", async () => {
  const { device } = await framed(
    `<a href="/two">Next</a>`,
    (frame) => `<template id="t">${frame}</template><div id="box"></div>
      <button onclick="box.append(t.content)">Add</button><button onclick="box.hidden = !box.hidden">Toggle</button>
      ${listening("box.remove()")}`,
    { "/two": `<button onclick="parent.postMessage(1, '*')">Finish</button>` },
  );
  const receipt = await run(
    device,
    `activate(label("Add")).withoutExpectation("settling alone must reach the frame");
     activate(label("Next")).expect(appeared(label("Finish")), disappeared(label("Next")), never(screenChanged()));
     activate(label("Toggle")).expect(disappeared(label("Finish")));
     activate(label("Toggle")).expect(appeared(label("Finish")));
     activate(label("Finish")).expect(disappeared(label("Finish")), missing(label("Payment")));`,
  );
  expect(receipt.steps[0].changes?.map(({ element }) => element.label)).toContain("Next");
});

test("a frame under a banner is covered", async () => {
  const { device } = await framed(form, (frame) => `${frame}<div style="position: fixed; inset: 0">Wait</div>`);
  await run(device, `activate(label("Send")).expect(appeared(label("Hello")), { timeout: 1500 });`, "elementCovered");
});

test("a modal in a frame obscures the rest of that frame only", async () => {
  const { device } = await framed(
    `<button onclick="d.showModal()">Open</button><dialog id="d"><button onclick="d.close()">Close</button></dialog>`,
    (frame) => `${frame}<p>Outside</p>`,
  );
  await run(
    device,
    `activate(label("Open")).expect(obscured(label("Open")), exists(label("Outside")), focused(label("Close")), never(disappeared(label("Open"))));
     activate(label("Close")).expect(exists(label("Open")), missing(label("Close")), never(appeared(label("Open"))));`,
  );
});

test("a frame's confirm is a dialog", async () => {
  const { device } = await framed(`<button onclick="this.textContent = confirm('Sure?')">Ask</button>`);
  await run(
    device,
    `activate(label("Ask")).expect(appeared(label("Sure?"))); activate(label("OK")).expect(appeared(label("true")));`,
  );
});

test("a frame that can run no agent makes absence unsupported", async () => {
  const { device } = await framed(form, (frame) => `${frame.replace("<iframe", "<iframe sandbox")}<button>Go</button>`);
  await run(device, `activate(label("Go")).expect(missing(label("Send")), { timeout: 3000 });`, "unsupported");
});

test("a frame on another port, which shares the page's process, is read too", async () => {
  const inner = await serve({ "/": form });
  onTestFinished(inner.close);
  const lazy = `<div style="height: 20000px"></div><iframe loading="lazy" src="${inner.url}"></iframe>`;
  const { device } = await attached(await newPage(), html(`<iframe src="${inner.url}"></iframe>${lazy}`));
  await run(device, `activate(label("Send")).expect(appeared(label("Hello")));`);
  expect((await device.screenshot()).length).toBeGreaterThan(0);
});

test("a same-origin frame's elements stay instances of its own classes", async () => {
  const check = `box.innerHTML = "<p><b>New</b></p>";
    setTimeout(() => {
      const foreign = [...document.querySelectorAll("*")].filter((element) => !(element instanceof Element));
      out.textContent = foreign.length + " foreign";
    }, 50)`;
  const inner = `<button onclick='${check}'>Check</button><div id="box"></div><p id="out"></p>`;
  const { device } = await attached(await newPage(), html(`<iframe src="/inner"></iframe>`, { "/inner": inner }));
  await run(device, `activate(label("Check")).expect(appeared(label("0 foreign")), appeared(label("New")));`);
});

test("a same-origin frame's layout observer begins no loop", async () => {
  const inner = `<button onclick="this.style.width = '200px'">Grow</button><p id="out"></p><script>
    new ResizeObserver(([{ target }]) => (out.textContent = target.offsetWidth)).observe(document.querySelector("button"));
  </script>`;
  const { device, page } = await attached(await newPage(), html(`<iframe src="/inner"></iframe>`, { "/inner": inner }));
  // The agent observes the root element once for each frame that it waits for.
  await page.frames()[1].evaluate(() => {
    const { observe } = ResizeObserver.prototype;
    window.framesAwaited = 0;
    ResizeObserver.prototype.observe = function (...args) {
      window.framesAwaited++;
      observe.apply(this, args);
    };
  });
  await run(device, `activate(label("Grow")).expect(appeared(label("200")));`);
  expect(await page.frames()[1].evaluate(() => window.framesAwaited)).toBeLessThan(20);
});
