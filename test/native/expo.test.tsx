import { setTimeout as delay } from "node:timers/promises";
import { formatReceipt, runHeist } from "button-heist";
import { describe, expect, test } from "vitest";
import { shop } from "../../examples/shop/heist.ts";
import { boot, h, launch, openListener, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

const URL = "http://shop.test/pay";

const reads = {
  "the global fetch and json": (global) => global.fetch(URL).then((response) => response.json()),
  "expo/fetch and arrayBuffer": (global) => global.kit.expoFetch(URL).then((response) => response.arrayBuffer()),
  "a stream": (global) => global.fetch(URL).then((response) => response.body.getReader().read()),
};

describe.each(platforms)("Expo on %s", (platform) => {
  test("the shop passes the web shop's heist", async () => {
    const listener = await openListener();
    const phone = boot(platform, { expo: true, forward: { "localhost:1": listener.url.replace("ws://", "") } });
    expect(phone.global.fetch).toBe(phone.global.kit.expoFetch);
    phone.global.kit.startAgent({ url: "ws://localhost:1", token: listener.token });
    phone.run("main");
    expect(formatReceipt(await runHeist(shop, { device: await listener.device() }))).toContain("Total $9.64");
  });

  test.each(Object.keys(reads))("a step waits for a body that is read by %s", async (name) => {
    const App = ({ global }) => {
      const [failed, setFailed] = React.useState(false);
      return (
        <RN.View>
          <RN.Button title="Pay" onPress={() => reads[name](global).then(() => setFailed(true))} />
          {failed && <RN.Text>Declined</RN.Text>}
        </RN.View>
      );
    };
    const serve = () => delay(50).then(() => ({ status: 402, body: delay(250, "{}") }));
    const app = await launch(platform, App, { expo: true, serve });
    const { steps } = await app.check(`activate(label("Pay"))`);
    expect(app.outline()).toContain('text "Declined"');
    expect(steps[0].diagnostics.filter(({ source }) => source === "request")).toEqual([
      { source: "request", message: "GET /pay: 402", origin: "step" },
    ]);
  });
});
