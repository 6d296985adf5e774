import { Device } from "../../runtime/device.ts";
import { deviceAt, endpointOf, quietOf } from "./address.ts";
import { ControlKit } from "./controlkit/driver.ts";
import { DEFAULT_PORT, Runner } from "./controlkit/runner.ts";
import type { Dialling, Driver } from "./driver.ts";
import { openInsideJob } from "./insidejob/driver.ts";
import { AppleLink } from "./link.ts";
import { openUITesting } from "./uitesting/driver.ts";

const BRIDGE_PORT = 7979;

export async function openRunner(url: URL, dialling: Pick<Dialling, "timeoutMs" | "signal">): Promise<Runner> {
  const bundleId = decodeURIComponent(url.pathname).replace(/^\/|\/$/g, "") || undefined;
  return Runner.open(await endpointOf(url, DEFAULT_PORT), bundleId, dialling);
}

/** Opens an `insidejob:`, `controlkit:` or `uitesting:` address. */
export async function openApple(url: URL, dialling: Dialling): Promise<Device> {
  const quietMs = quietOf(url);
  const deviceOf = <Source>(driver: Driver<Source>): Device => new Device(new AppleLink(driver, quietMs));
  if (url.protocol === "controlkit:") {
    const runner = await openRunner(url, dialling);
    const device = runner.has("screenshot") ? undefined : await deviceAt(url, runner.platform);
    return deviceOf(new ControlKit(runner, device));
  }
  if (url.protocol === "uitesting:") return deviceOf(await openUITesting(await endpointOf(url, BRIDGE_PORT), dialling));
  return deviceOf(await openInsideJob(await endpointOf(url, Number(process.env["INSIDEJOB_PORT"])), dialling));
}
