import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findDevices } from "../../src/connect/find.ts";
import { connect } from "../../src/api/index.ts";
import { project } from "../commands/support.ts";
import { started } from "./rig.ts";
import { screenshot, shop } from "./stand-in/app.ts";
import { BUNDLE, controlKit } from "./stand-in/controlkit.ts";
import { insideJob, TOKEN } from "./stand-in/insidejob.ts";

// No test sends multicast.
vi.mock("bonjour-service", () => ({
  Bonjour: class {
    find = ({ type }) => ({
      services:
        type === "buttonheist"
          ? [
              {
                name: "Shop#a1b2",
                port: 1455,
                referer: { address: "::1" },
                txt: { instanceid: "a1b2", devicename: "Test Phone" },
              },
            ]
          : [],
    });
    destroy() {}
  },
}));

/** Puts a stand-in for xcrun on the PATH. Its screenshot commands follow crates/xcrs/src/xcrs.rs in smbcloudXYZ/smbcloud-cli. */
function xcode() {
  const folder = mkdtempSync(join(tmpdir(), "xcrun-"));
  const simulator = (name, udid, state = "Booted") => ({ name, udid, state });
  const simulators = {
    devices: {
      "com.apple.CoreSimulator.SimRuntime.iOS-18-0": [
        simulator("iPhone 16", "SIM-1"),
        simulator("iPad", "SIM-2", "Shutdown"),
        simulator("Twin", "SIM-3"),
      ],
      "com.apple.CoreSimulator.SimRuntime.xrOS-2-0": [simulator("Twin", "SIM-4")],
    },
  };
  const device = (name, udid, connectionProperties) => ({
    identifier: `core-${udid}`,
    deviceProperties: { name },
    hardwareProperties: { udid, platform: "iOS" },
    connectionProperties,
  });
  const devices = [
    device("Cabled", "USB-1", { transportType: "wired", tunnelIPAddress: "127.0.0.1" }),
    device("Locked", "USB-2", { transportType: "wired" }),
    device("Away", "NET-1", {}),
  ];
  const script = `#!/bin/sh
case "$*" in
  "simctl list devices --json") echo '${JSON.stringify(simulators)}' ;;
  "devicectl list devices --json-output "*) echo '${JSON.stringify({ result: { devices } })}' > "$5" ;;
  "simctl io SIM-1 screenshot "*) cp '${folder}/screen.png' "$5" ;;
  "devicectl device capture screenshot --device USB-1 --destination "*) cp '${folder}/screen.png' "$8" ;;
  *) exit 64 ;;
esac`;
  writeFileSync(join(folder, "xcrun"), script);
  writeFileSync(join(folder, "screen.png"), screenshot(), "base64");
  chmodSync(join(folder, "xcrun"), 0o755);
  vi.stubEnv("PATH", `${folder}${delimiter}${process.env.PATH}`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
}

test("devices are listed through xcrun and Bonjour", async () => {
  const { caller } = project();
  xcode();
  const found = await findDevices(caller, true);
  expect(found.map(({ id, name, kind, platform, address }) => [id, name, kind, platform, address].join(", "))).toEqual([
    "SIM-1, iPhone 16, simulator, iOS, insidejob://SIM-1",
    "SIM-3, Twin, simulator, iOS, insidejob://SIM-3",
    "SIM-4, Twin, simulator, visionOS, insidejob://SIM-4",
    "USB-1, Cabled, usb, iOS, insidejob://USB-1",
    "USB-2, Locked, usb, iOS, insidejob://USB-2",
    "a1b2, Shop on Test Phone, insidejob, iOS, insidejob://[::1]:1455",
  ]);
});

test("a simulator or a USB device is reached by its name or UDID", async () => {
  project();
  xcode();
  const { port } = await started(insideJob, shop());
  const open = async (address) => (await connect(address, { token: TOKEN })).close();
  await open(`insidejob://iphone%2016:${port}`);
  await open(`insidejob://USB-1:${port}`);
  await expect(open(`insidejob://Twin:${port}`)).rejects.toThrow("SIM-3, SIM-4");
  await expect(open(`insidejob://Locked:${port}`)).rejects.toThrow("no tunnel");
  await expect(open("iPhone 16")).rejects.toThrow("INSIDEJOB_PORT");
  vi.stubEnv("INSIDEJOB_PORT", String(port));
  await open("iPhone 16");
});

test("Xcode's tools take the screenshots of a runner that has none, if its device is certain", async () => {
  xcode();
  const { port } = await started(controlKit, shop(), { revision: "C" });
  const widthAt = async (host) => {
    const device = await connect(`controlkit://${host}:${port}/${BUNDLE}`);
    onTestFinished(() => device.close());
    return Buffer.from(await device.screenshot()).readUInt32BE(16);
  };
  expect([await widthAt("iPhone%2016"), await widthAt("Cabled")]).toEqual([800, 800]);
  await expect(widthAt("127.0.0.1")).rejects.toThrow("can't take screenshots");
});

test("the command line selects a runner, and launches, drives and stops its app", async () => {
  const { cli } = project();
  const app = Object.assign(shop(), { running: false });
  const { port } = await started(controlKit, app, { platform: "tvOS" });
  const says = async (...args) => {
    const { stdout, stderr } = await cli(...args, "--format", "human");
    return stdout + stderr;
  };
  expect(await says("device_select", "--port", String(port))).toContain("buttons: up, down");
  expect(await says("app_launch")).toContain("No app is named");
  expect(await says("app_launch", BUNDLE)).toContain(`Launched ${BUNDLE}`);
  expect(await says("input_button", "down")).toContain("Pressed down");
  expect(await says("input_button", "home")).toContain("no home button");
  expect(await says("activate", "--label", "Milk")).toContain("1 item");
  expect(await says("app_terminate")).toContain("Stopped");
  expect([app.log, app.running]).toEqual([["down", "press Milk"], false]);
  expect(await says("get_interface")).toContain("not running in the foreground");
  expect(await says("app_launch")).toContain("Launched");
  expect(await says("device_capabilities")).toContain("`never` is unsupported");
});

test("ControlKit's commands say so on another kind of device", async () => {
  const { cli } = project({ BUTTONHEIST_TOKEN: TOKEN });
  const { address } = await started(insideJob, shop());
  const { json } = await cli("app_launch", "--device", address, "--format", "json");
  expect(json).toMatchObject({ status: "error", code: "request.unsupported" });
});
