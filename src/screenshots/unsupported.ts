import type { Device } from "../runtime/device.ts";
import { Problem } from "../runtime/problem.ts";

export function unsupported({ hello }: Device, what: string): Problem {
  const next = "Use a page that Playwright drives, or one opened by its URL.";
  return new Problem("request.unsupported", `This ${hello.platform} device can't ${what}.`, next);
}
