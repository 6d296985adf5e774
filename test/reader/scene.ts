import { probe } from "./probe.ts";

export function same(got, want) {
  const [a, b] = [got, want].map((each) => JSON.stringify(each, null, 1));
  if (a !== b) throw new Error(`Wanted ${b}\nbut got ${a}`);
}

/** Plays one scene in a blank window. A scene with `browser` needs real styles or events. */
export async function play(window, scene) {
  const { document } = window;
  scene.before?.(window);
  document.body.innerHTML = scene.html;
  const $ = (selector) => document.querySelector(selector);
  await scene.prepare?.({ window, document, $ });
  const page = probe(window);
  /** Checks the exposed interface once the app is quiet. */
  const sees = (...lines) => {
    page.settle();
    same(page.outline(true), lines);
  };
  /** Makes a change, and checks that the reader says so by itself. */
  const signals = async (change) => {
    page.state.signals = 0;
    await change();
    same(page.state.signals > 0, true);
  };
  const event = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  const add = (selector, html) => $(selector).insertAdjacentHTML("beforeend", html);
  try {
    if (scene.tree) sees(...scene.tree);
    await scene.run?.({ ...page, window, document, $, sees, signals, event, add });
  } finally {
    page.reader.stop();
  }
}
