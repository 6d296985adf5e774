// Makes seeded changes to real apps, and scores what the doctor says of each.
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { doctor, parseHeist } from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { runPlan, settleDevice } from "../../src/run/run.ts";
import { Injection } from "../../src/devices/page/injection.ts";
import { parseTarget } from "../../src/dsl/parse.ts";
import { swap } from "../../src/runtime/explain/near.ts";
import { replay } from "../../src/runtime/replay.ts";
import { Mirror } from "../../src/runtime/mirror.ts";
import { findAll } from "../../src/runtime/resolve.ts";
import { findSubjects } from "../../src/runtime/subject.ts";
import { smallestTarget } from "../../src/runtime/suggest.ts";
import { root } from "../support/browser.ts";
import { buildKits, buildPage, casesOf } from "../support/kits.ts";
import { serve } from "../support/serve.ts";

const SHOP = {
  id: "shop",
  page: "shop.html",
  source: `typeText("e", { into: label("Search Items") }); activate(label("Eggs")); activate(label("Bread"));
    activate(label("Remove Eggs")); activate(label("Pay")); activate(label("Keep Shopping"));`,
};

/** The list is narrowed first: a miss in all 5,000 rows takes seconds of searching. */
const ORDERS = {
  id: "orders",
  page: "tanstack-virtual.html",
  setup: 'typeText("432", { into: label("Order number") })',
  source: `activate(within(container(role("listitem"), having(label("Order 1432"))), label("Flag")));
    activate(label("Order 2432")); activate(label("Ship")); choose("Cork", { from: label("Town") });`,
};

export const kitFlows = casesOf("kits").filter(({ want }) => want === "passed");
export const flows = [...kitFlows.filter(({ id }) => !id.startsWith("virtual")), ORDERS, SHOP];

export async function serveApps() {
  const shop = await buildPage(join(root, "examples/shop/main.tsx"), "Corner Shop");
  return serve({ "/shop.html": shop }, { folder: await buildKits() });
}

export function seeded(seed: number) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  return <Item>(items: readonly Item[]): Item => items[Math.floor(next() * items.length)];
}

const WORDS = ["Proceed", "Details", "Manage", "Overview", "Apply", "Options", "Quick access", "Workspace"];

const rewordings = [
  (name, pick) => `${name} ${pick(["now", "here", "(beta)", "settings", "→"])}`,
  (name, pick) => `${pick(["Your", "Go to", "Main", "The"])} ${name}`,
  (name, pick) => name.replace(/\p{L}+(?=\P{L}*$)/u, pick(WORDS).toLowerCase()),
  (name) => name.replace(/\p{L}{3,}/u, "$&s"),
  (name) => (name.includes(" ") ? name.split(" ").reverse().join(" ") : `${name}…`),
];

/** Runs in the page. Gives the undo. */
function change({ agent, id, role, old, kind, name, place, noise }) {
  const element = globalThis[`${agent}Agent`].elementOf(id) as HTMLElement;
  const up = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  let top = element;
  while (up(top) && !top.matches("dialog, main, [role$=dialog], [role=menu], [role=listbox]")) top = up(top);
  const undo: (() => void)[] = [];
  // A change can move the page under the real pointer, which would close a submenu for good.
  const stop = (event) => event.stopPropagation();
  const hovering = new AbortController();
  for (const type of ["pointerover", "pointerout", "pointermove"])
    addEventListener(type, stop, { capture: true, signal: hovering.signal });
  const make = (html) => Object.assign(document.createElement("div"), { innerHTML: html }).firstElementChild;
  const add = (node, how, beside = top) => {
    beside[how](node);
    undo.push(() => node.remove());
  };
  const lift = () => {
    const mark = document.createComment("");
    element.replaceWith(mark);
    undo.push(() => mark.replaceWith(element));
  };
  if (name && /text|paragraph/.test(role) && role !== "textbox") {
    const children = [...element.childNodes];
    element.replaceChildren(name);
    undo.push(() => element.replaceChildren(...children));
  } else if (name) {
    for (const [key, value] of [
      ["aria-label", name],
      ["aria-labelledby", ""],
    ]) {
      const was = element.getAttribute(key);
      element.setAttribute(key, value);
      undo.push(() => (was === null ? element.removeAttribute(key) : element.setAttribute(key, was)));
    }
  }
  const section = make(`<section aria-label="Extras"><h2>Extras</h2></section>`);
  if (kind.startsWith("moved")) {
    add(section, top.matches("main") ? { append: "after", prepend: "before" }[place] : place);
    lift();
    section.append(element);
  } else if (kind === "removed") lift();
  else if (kind === "duplicated") {
    const copy = make(/textbox|searchbox/.test(role) ? "<input>" : "<button>x</button>");
    copy.setAttribute("role", role);
    copy.setAttribute("aria-label", old);
    if (place === "append") section.append(copy);
    add(place === "append" ? section : copy, place);
  }
  if (noise) add(make(`<nav><button>${noise}</button><a href="#">Help</a><p>What's new this week</p></nav>`), "append");
  return async () => {
    undo.reverse().forEach((each) => each());
    // The browser finds what is under the pointer again in the frame after the layout.
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    hovering.abort();
  };
}

export interface Trial {
  readonly kind: string;
  readonly verdict: "right" | "wrong" | "refused";
  readonly about: string;
}

/** Each change is undone afterwards: the step that it breaks never acts. */
async function trials(page: Page, device, step, pick): Promise<() => Promise<Trial[]>> {
  const { mirror } = device;
  const command = step.action?.command;
  const written = command?.payload.target ?? step.wait.predicate.target;
  const find = (target) => (command ? findSubjects(mirror, target, command) : findAll(mirror, target));
  let [node] = find(written);
  const failures = [];
  const isText = /^(text|paragraph)$/.test(node.role);
  // A move alone only breaks a target that names the element's container.
  const [home] = mirror.ancestorsOf(node);
  const scoped = home && { container: { checks: [{ kind: "role", value: home.role }] }, target: written };
  const planFor = (kind) => ({
    version: 3,
    extensions: 1,
    body: [kind === "moved" ? swap(step, written, scoped) : step],
  });
  for (const kind of ["renamed", "moved", "duplicated", "removed", "moved and renamed"]) {
    if ((kind === "duplicated" && !command) || (kind === "moved" && !(scoped && find(scoped).length === 1))) continue;
    [node] = find(written);
    const ways = kind === "renamed" && !isText ? [...rewordings, () => pick(WORDS)] : rewordings;
    const name = kind.endsWith("renamed") ? pick(ways)(node.label, pick) : undefined;
    const options = {
      kind,
      name,
      place: pick(["append", "prepend"]),
      noise: pick([undefined, undefined, "Feedback", "Share"]),
    };
    const about = { agent: Injection.of(page.context()).name, id: node.id, role: node.role, old: node.label };
    const element = await page.evaluateHandle(({ agent, id }) => globalThis[`${agent}Agent`].elementOf(id), about);
    const undo = await page.evaluateHandle(change, { ...about, ...options });
    await settleDevice(device);
    const now = await element.evaluate((each, agent) => globalThis[`${agent}Agent`].idOf(each), about.agent);
    const truth = mirror.get(now) ?? [...mirror.all()].find(({ label }) => name && label === name);
    const { length } = find(kind === "moved" ? scoped : written);
    if (
      (command ? length !== 1 : length === 0) &&
      (kind === "removed" || (truth?.label && mirror.isExposed(truth.id)))
    ) {
      const fail = await runPlan(planFor(kind), { device, timeout: 250 });
      const meant = mirror.snapshot();
      if (fail.failure)
        failures.push({ kind, fail, meant, truth, about: `${node.role} ${node.label} ${JSON.stringify(options)}` });
    }
    await undo.evaluate((run) => run());
    await settleDevice(device);
  }
  return async () => {
    // A component whose insides were moved about may throw, though they are back.
    const pass = await runPlan({ version: 3, extensions: 1, body: [step] }, { device, allowErrors: true });
    if (pass.failure) throw new Error(`${pass.failure.source}: ${pass.failure.message}`);
    return Promise.all(
      failures.map((each) => score(replay({ ...pass.job, plan: planFor(each.kind) }, pass.history), each, command)),
    );
  };
}

async function score(pass, { kind, fail, meant, truth, about }, command): Promise<Trial> {
  const { suggestions, refusal } = await doctor(pass, fail);
  if (refusal) return { kind, verdict: "refused", about: `${about}: ${refusal.reason}` };
  const mirror = Mirror.from(meant);
  const target = parseTarget(suggestions[0].to);
  const found = command ? findSubjects(mirror, target, command) : findAll(mirror, target);
  const right = kind !== "removed" && found.length === 1 && found[0].id === truth.id;
  return { kind, verdict: right ? "right" : "wrong", about: `${about}: ${suggestions[0].to}` };
}

/** Changes the element of each step of a flow, and before each step one other element that a wait looks for. */
export async function tryFlow(browser: Browser, url: string, flow, seed: number): Promise<Trial[]> {
  const pick = seeded(seed);
  const page = await browser.newPage();
  const device = await attach(page);
  const results: Trial[] = [];
  try {
    // Under tsx, a function that is sent to the page calls this.
    await page.addInitScript("globalThis.__name = (named) => named");
    await page.goto(`${url}/${flow.page}`);
    if (flow.setup) await runPlan(parseHeist(flow.setup), { device });
    for (const step of parseHeist(flow.source).body) {
      await settleDevice(device);
      const { mirror } = device;
      const others = [...mirror.all()].filter(
        (node) => node.label && mirror.isExposed(node.id) && !node.closed && !mirror.hasChildren(node.id),
      );
      const predicate = { type: "exists", target: smallestTarget(mirror, pick(others)) };
      if (!("ordinal" in predicate.target)) {
        results.push(
          ...(await (
            await trials(page, device, { type: "wait", wait: { predicate, timeout: 5 } }, pick)
          )()),
        );
      }
      if (step.action?.command.payload?.target) results.push(...(await (await trials(page, device, step, pick))()));
      else await runPlan({ version: 3, extensions: 1, body: [step] }, { device });
    }
  } finally {
    await page.close();
  }
  return results;
}
