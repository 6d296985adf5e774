// Apple devices for list_devices.
import { shown } from "../devices/apple/driver.ts";
import { appleDevices } from "../devices/apple/xcrun.ts";
import type { Found } from "../devices/address.ts";

/** Xcode knows the device but not the app's port, so the address has none. */
export async function findWithXcrun(): Promise<Found[]> {
  const devices = await appleDevices();
  return devices.map(({ udid, name, kind, platform }) => ({
    id: udid,
    name,
    kind,
    platform,
    address: `insidejob://${udid}`,
  }));
}

export async function browseInsideJob(): Promise<Found[]> {
  const { browse } = await import("../session/bonjour.ts");
  return (await browse("buttonheist")).map(({ name, host, port, text }) => ({
    id: text("instanceid") || name,
    name: [name.replace(/#[^#]*$/, ""), text("devicename")].filter(Boolean).join(" on "),
    kind: "insidejob",
    platform: "iOS",
    address: `insidejob://${shown({ host, port })}`,
    remote: host,
  }));
}
