import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export interface GateOptions {
  readonly token: string;
  /** Says whether a page that isn't served from this machine may connect. */
  readonly allowOrigin?: (origin: string, request: IncomingMessage) => boolean;
}

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;
/** The address of the host machine as Android's emulator sees it. React Native sends it as its origin. */
const EMULATOR_HOST = "10.0.2.2";

function sameToken(given: string, expected: string): boolean {
  const digest = (token: string): Buffer => createHash("sha256").update(token).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

function isLocal(origin: string, request: IncomingMessage): boolean {
  const url = URL.parse(origin);
  if (!url) return false;
  return LOOPBACK.test(url.hostname) || (url.hostname === EMULATOR_HOST && url.host === request.headers.host);
}

/** Why a request may not connect, if it may not. */
export function whyDenied(request: IncomingMessage, { token, allowOrigin }: GateOptions): string | undefined {
  const { origin } = request.headers;
  // Browsers always send an origin, so a request without one can't be from a web page.
  if (origin !== undefined && !isLocal(origin, request) && !allowOrigin?.(origin, request)) {
    return `the origin ${JSON.stringify(origin.slice(0, 60))} is not allowed: add it to \`origins\``;
  }
  const given = URL.parse(request.url ?? "", "ws://localhost")?.searchParams.get("token");
  if (!given) return "no token";
  return sameToken(given, token) ? undefined : "wrong token";
}
