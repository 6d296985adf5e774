import { formatReceipt, listen, parseHeist, runHeist } from "button-heist";
import { expect, onTestFinished } from "vitest";
import { bundlePath } from "./metro.ts";
import { startPhone } from "./stand-in/phone.ts";

/** The running app's React Native and React. Each `boot` gives them new contents. */
export const RN = {};
export const React = {};
export const h = (...args) => React.createElement(...args);

let last;

export function boot(platform, options) {
  last?.close();
  const phone = startPhone(bundlePath(options?.expo ? "expo" : "kit", platform), { platform, ...options });
  onTestFinished(() => phone.close());
  last = phone;
  const { kit } = phone.global;
  Object.setPrototypeOf(RN, kit.RN);
  Object.setPrototypeOf(React, kit.React);
  return {
    ...phone,
    show(App) {
      const Root = () => h(App, { global: phone.global });
      RN.AppRegistry.registerComponent("Test", () => Root);
      phone.run("Test");
    },
  };
}

export async function openListener(options) {
  const listener = await listen(options);
  onTestFinished(() => listener.close());
  return listener;
}

/** One line a node: `button "Pay" =value [traits] {actions}`, less the traits that a role implies. */
function outline(mirror, nodes = mirror.roots(), depth = 0) {
  const implied = /^(button|staticText|header|link|image|textEntry|switchButton|adjustable|alert)$/;
  return nodes.flatMap((node) => {
    const traits = node.traits?.filter((trait) => !implied.test(trait)) ?? [];
    const actions = node.actions?.map((action) => action.custom ?? action);
    const parts = [
      node.role + (node.level ?? ""),
      node.label && JSON.stringify(node.label),
      node.value && `=${node.value}`,
      node.hint && `(${node.hint})`,
      node.identifier && `#${node.identifier}`,
      traits.length > 0 && `[${traits.join(" ")}]`,
      actions && `{${actions.join(" ")}}`,
    ];
    const line = "  ".repeat(depth) + parts.filter(Boolean).join(" ");
    return [line, ...outline(mirror, mirror.childrenOf(node.id), depth + 1)];
  });
}

/** Runs `App`, which gets its world's `global` as a prop, with the agent connected over a socket. */
export async function launch(platform, App, { serve, hermes, expo, globals, ...options } = {}) {
  const listener = await openListener(options);
  const phone = boot(platform, { serve, hermes, expo, forward: { "localhost:1": new URL(listener.url).host } });
  Object.assign(phone.global, globals);
  const agent = phone.global.kit.startAgent({ url: "ws://localhost:1", token: listener.token });
  phone.show(App);
  const device = await listener.device();
  const run = (...steps) => runHeist(steps, { device, timeout: 50_000 });
  return {
    phone,
    agent,
    device,
    run,
    /** Runs source text, which must pass or fail with the kind given. */
    async check(source, kind = "passed", more = {}) {
      const receipt = await runHeist(parseHeist(source), { device, ...more }).catch(
        (error) => error.receipt ?? Promise.reject(error),
      );
      expect(receipt.failure?.kind ?? "passed", formatReceipt(receipt)).toBe(kind);
      return receipt;
    },
    /** The failure of steps that must fail. */
    async fail(...steps) {
      const receipt = await run(...steps).then(
        (passed) => Promise.reject(new Error(`It passed:\n${formatReceipt(passed)}`)),
        (error) => error.receipt ?? Promise.reject(error),
      );
      return { kind: receipt.failure.kind, text: formatReceipt(receipt), receipt };
    },
    outline: () => outline(device.mirror),
  };
}
