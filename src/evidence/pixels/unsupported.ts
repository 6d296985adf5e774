import type { Device } from "../../runtime/device.ts";
import { EvidenceError } from "../error.ts";

export function unsupported({ hello }: Device, what: string): EvidenceError {
  const next = "Use a page that Playwright drives, or one opened by its URL.";
  return new EvidenceError("request.unsupported", `This ${hello.platform} device can't ${what}.`, next);
}
