// Steps and whole tests in jsdom, beside Testing Library with user-event.
import { within } from "@testing-library/dom";
import { userEvent } from "@testing-library/user-event";
import { activate, appeared, element, label, role, runHeist } from "button-heist";
import { attach } from "button-heist/dom";
import { type DOMWindow, JSDOM } from "jsdom";
import { median, medianTime, ms, ratio, table, time } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

/** Sets a tool up on a window, and gives its step and its clean-up. */
type Tool = (window: DOMWindow) => Promise<[step: (n: number) => Promise<unknown>, close?: () => Promise<void>]>;

const heist: Tool = async (window) => {
  const device = await attach(window);
  const add = activate(element(role("button"), label("Add")));
  return [(n) => runHeist(add.expect(appeared(label(`Count ${n}`))), { device }), () => device.close()];
};

const testingLibrary: Tool = async ({ document }) => {
  const [user, screen] = [userEvent.setup({ document }), within(document.body)];
  return [
    async (n) => {
      await user.click(screen.getByRole("button", { name: "Add" }));
      return screen.findByText(`Count ${n}`, {}, { container: document.body, timeout: 60_000 });
    },
  ];
};

async function onPage(html: string, use: (window: DOMWindow) => Promise<number>): Promise<number> {
  const { window } = new JSDOM(html, { runScripts: "dangerously", pretendToBeVisual: true, url: "http://localhost/" });
  await new Promise((loaded) => window.addEventListener("load", loaded));
  try {
    return await use(window);
  } finally {
    window.close();
  }
}

function step(tool: Tool, html: string, runs: number): Promise<number> {
  return onPage(html, async (window) => {
    const [run, close] = await tool(window);
    return medianTime(runs, run, 2).finally(close);
  });
}

async function wholeTest(tool: Tool, html: string, steps: number): Promise<number> {
  const times = [];
  for (let test = 0; test < 3; test++) {
    times.push(
      await onPage(html, (window) =>
        time(async () => {
          const [run, close] = await tool(window);
          for (let n = 1; n <= steps; n++) await run(n);
          await close?.();
        }),
      ),
    );
  }
  return median(times);
}

const rows = [];
for (const [size, shape] of [
  [200, "list"],
  [200, "table"],
  [200, "form"],
  [200, "styled"],
  [2000, "list"],
  [2000, "deep"],
  [2000, "table"],
] as const) {
  const html = pageOf(shapes[shape](size));
  const pairs = [
    [await step(heist, html, 40), await step(testingLibrary, html, 5)],
    [await wholeTest(heist, html, 1), await wholeTest(testingLibrary, html, 1)],
    [await wholeTest(heist, html, 5), await wholeTest(testingLibrary, html, 5)],
  ];
  rows.push([size, shape, ...pairs.map(([ours, theirs]) => `${ms(ours)} / ${ms(theirs)} = ${ratio(theirs, ours)}`)]);
}
table(
  "jsdom, median ms: Button Heist / Testing Library. Tests include attaching.",
  ["Elements", "Page", "A step", "A one-step test", "A five-step test"],
  rows,
);
