import type { Dialling } from "../devices/address.ts";
import type { Device } from "../runtime/device.ts";
import { Problem, codeOf } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { type Caller, connectionTimeoutMs, driverId } from "../settings/environment.ts";
import type { Destination } from "./resolve.ts";
import type { ConnectOptions } from "./options.ts";

/** An error with a dotted `code` and a `next` step keeps them. Any other becomes `connection.failed`. */
type Opener = (url: URL, dialling: Dialling) => Promise<Device>;

const openPage: Opener = async (url, dialling) => (await import("./page.ts")).openPage(url, dialling);
const openApple: Opener = async (url, dialling) => (await import("../devices/apple/index.ts")).openApple(url, dialling);

/** One line for each kind of address. Each loads its code only when it is used. */
const schemes: Readonly<Record<string, Opener>> = {
  "buttonheist:": async (url, dialling) => (await import("../session/borrow.ts")).borrowDevice(url, dialling),
  "http:": openPage,
  "https:": openPage,
  "file:": openPage,
  "insidejob:": openApple,
  "controlkit:": openApple,
  "uitesting:": openApple,
};

export async function openDestination(
  { url, token, shown }: Destination,
  { timeout, headed = false, signal }: ConnectOptions,
  caller: Caller,
): Promise<Device> {
  const open = schemes[url.protocol];
  if (!open) {
    const known = Object.keys(schemes).map((scheme) => `${scheme}//`);
    throw new Problem("request.invalid", `${shown} is no known kind of address.`, `Use ${known.join(", ")}.`);
  }
  const timeoutMs = timeout ?? connectionTimeoutMs(caller);
  try {
    return await open(url, { token, timeoutMs, driverId: driverId(caller), headed, signal });
  } catch (cause) {
    if (cause instanceof Problem) throw cause;
    const next = cause instanceof Error && "next" in cause ? String(cause.next) : undefined;
    const code = (next && codeOf(cause)) ?? "connection.failed";
    throw new Problem(code, messageOf(cause), next ?? `Check that ${shown} is running.`, { cause });
  }
}
