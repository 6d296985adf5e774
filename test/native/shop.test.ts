import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exists, formatReceipt, label, runHeist, waitFor } from "button-heist";
import { describe, expect, onTestFinished, test } from "vitest";
import { shop } from "../../examples/shop/heist.ts";
import { boot, openListener } from "./launch.ts";
import { bundlePath, platforms, requireNative } from "./metro.ts";
import { startPhone } from "./stand-in/phone.ts";

describe.each(platforms)("the shop on %s", (platform) => {
  function openShop(listener, options) {
    const address = platform === "android" ? "10.0.2.2:8347" : "localhost:8347";
    const forward = { [address]: new URL(listener.url).host };
    const phone = startPhone(bundlePath("shop", platform), { platform, forward, ...options });
    onTestFinished(() => phone.close());
    phone.run("Shop");
    return phone;
  }

  test("passes the web shop's heist", async () => {
    const listener = await openListener({ token: "shop-native" });
    const phone = openShop(listener);
    const device = await listener.device();
    expect(device.hello).toMatchObject({ platform, name: "Shop" });
    const receipt = await runHeist(shop, { device });
    const text = formatReceipt(receipt);
    expect(text).toContain('announced "Milk added to cart"');
    expect(text).toContain("Corner Shop → Payment Complete");
    expect(text).toContain("Total $9.64");
    expect(device.mirror.get(device.mirror.focus).label).toBe("Payment Complete");
    expect(phone.logs.filter(({ level, text }) => level > 1 && !text.includes("feature flag"))).toEqual([]);
  });

  test("passes it on React Native's own promises, as on an engine other than Hermes", async () => {
    const listener = await openListener({ token: "shop-native" });
    openShop(listener, { hermes: false });
    expect((await runHeist(shop, { device: await listener.device() })).status).toBe("passed");
  });

  test("is the same device after a reload", async () => {
    const listener = await openListener({ token: "shop-native" });
    const phone = openShop(listener);
    const device = await listener.device();
    await runHeist(shop, { device });
    phone.close();
    await expect.poll(() => listener.devices(), { timeout: 30_000 }).toEqual([]);
    openShop(listener);
    expect(await listener.device()).toBe(device);
    await runHeist([waitFor(exists(label("Your cart is empty.")))], { device });
    await runHeist(shop, { device });
  });

  test("refuses a React Native that is too old", () => {
    const { global } = boot(platform, { minor: 81 });
    expect(() => global.kit.startAgent({ url: "ws://localhost:1", token: "t" })).toThrow("0.82 or later");
  });

  test("has the agent in its development bundle, and not in its release bundle", () => {
    const marks = (dev) => {
      const text = readFileSync(bundlePath("shop", platform, dev), "utf8");
      return ["Corner Shop", "startAgent", "button-heist", "Button Heist", 'shop-native"'].filter((mark) =>
        text.includes(mark),
      );
    };
    expect(marks(true)).toHaveLength(5);
    expect(marks(false)).toEqual(["Corner Shop"]);
  });

  test("compiles for Hermes, agent included", () => {
    const folder = { linux: "linux64-bin", darwin: "osx-bin", win32: "win64-bin" }[process.platform];
    const hermesc = join(dirname(requireNative.resolve("hermes-compiler/package.json")), "hermesc", folder, "hermesc");
    const bytecode = `${bundlePath("shop", platform)}.hbc`;
    execFileSync(hermesc, ["-w", "-O0", "-emit-binary", "-out", bytecode, bundlePath("shop", platform)]);
    expect(readFileSync(bytecode).includes("Button Heist needs a development build")).toBe(true);
  });
});
