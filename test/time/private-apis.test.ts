// @vitest-environment jsdom
// Each test fails if an upgrade moves the private fields that one adapter reads.
import { cleanup, render } from "@testing-library/react";
import { createElement as h } from "react";
import { createPortal } from "react-dom";
import { expect, onTestFinished, test, vi } from "vitest";
import { Hooks } from "../../device-agent/core/hooks.ts";
import { watchJsdomSelection } from "../../device-agent/dom/time/jsdom-selection.ts";
import { isLiveTimer, onImmediate, onTimeout } from "../../device-agent/dom/time/node-timers.ts";
import { hasReactHandler, mayBeReactRootListener } from "../../device-agent/dom/time/react-listeners.ts";
import { hasSinonTimer, isSinonClockStopped, replacedBySinon, sinonClockOf } from "../../src/clock/sinon.ts";

function newHooks() {
  const hooks = new Hooks();
  onTestFinished(() => hooks.undo());
  return hooks;
}

test("Sinon's clock", () => {
  const realTimeout = setTimeout;
  onTestFinished(() => void vi.useRealTimers());
  expect(sinonClockOf(setTimeout)).toBeUndefined();
  vi.useFakeTimers();
  const clock = sinonClockOf(setTimeout);
  expect(replacedBySinon(setTimeout, "setTimeout")).toBe(realTimeout);
  expect(isSinonClockStopped(clock)).toBe(true);
  const id = setTimeout(() => {}, 10);
  expect(hasSinonTimer(clock, id)).toBe(true);
  vi.clearAllTimers();
  expect(hasSinonTimer(clock, id)).toBe(false);
  vi.useRealTimers().useFakeTimers({ shouldAdvanceTime: true });
  expect(isSinonClockStopped(sinonClockOf(setTimeout))).toBe(false);
});

test("Node's timeouts", async () => {
  const made = [];
  const cleared = vi.fn();
  const callback = vi.fn();
  onTimeout(newHooks(), undefined, (timeout) =>
    timeout.callback === callback ? (made.push(timeout), cleared) : undefined,
  );
  const id = setTimeout(callback, 60_000, "argument");
  expect(made).toMatchObject([{ id, ms: 60_000 }]);
  expect(isLiveTimer(id)).toBe(true);
  made[0].take()();
  expect([callback.mock.calls, cleared.mock.calls.length, isLiveTimer(id)]).toEqual([[["argument"]], 1, false]);

  setTimeout(callback, 1, "later");
  await new Promise((resolve) => made[1].intercept((call) => resolve(call())));
  expect(callback).toHaveBeenLastCalledWith("later");
});

test("Node's immediates", async () => {
  const callback = vi.fn();
  const wasLive = await new Promise((resolve) => {
    onImmediate(newHooks(), undefined, (immediate, isLive) => {
      const live = isLive();
      if (immediate.callback === callback) immediate.intercept((call) => (call(), resolve(live)));
    });
    setImmediate(callback, "argument");
  });
  expect([wasLive, callback.mock.calls]).toEqual([true, [["argument"]]]);
});

test("React's handlers", () => {
  onTestFinished(cleanup);
  const container = document.body.appendChild(document.createElement("div"));
  const listen = vi.spyOn(container, "addEventListener");
  render(h("div", { onAnimationEnd() {} }, createPortal(h("p", { id: "inner" }), document.body)), { container });
  const path = [document.querySelector("#inner")];
  expect([/^onAnimationEnd/, /^onTransitionEnd/].map((prop) => hasReactHandler(path, prop))).toEqual([true, false]);
  const added = listen.mock.calls.filter(([type]) => /animationend/i.test(type));
  expect(added.map(([, listener]) => mayBeReactRootListener(container, listener))).toEqual([true, true]);
});

test("jsdom's timer for a change of selection", () => {
  const hooks = newHooks();
  const isChanging = watchJsdomSelection(hooks, window);
  const answers = new Set();
  hooks.after(globalThis, "setTimeout", () => answers.add(isChanging()));
  document.body.appendChild(document.createElement("button")).focus();
  expect([...answers, isChanging()]).toEqual([true, false]);
});
