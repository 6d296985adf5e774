// What a driver and a session say to each other. The first message of a connection sets its purpose.
import type { Box, Intent, Lost, Size } from "../runtime/link.ts";
import type { Hello, Report, Request } from "../protocol/messages.ts";
import type { NodeId, Tracked } from "../protocol/node.ts";
import type { Announcement } from "../protocol/patch.ts";
import type { Caller } from "../settings/environment.ts";

export const SESSION_PROTOCOL = 2;

interface Greeting {
  readonly protocol: number;
  readonly driver: string;
  readonly pid: number;
}

/** Runs one command line where the device is, so that the caller has nothing to load. */
export interface RunArgv extends Greeting {
  readonly type: "argv";
  readonly argv: readonly string[];
  readonly caller: Caller;
  readonly terminal: boolean;
}

/** The secrets that one side knows, so that the other side masks them too. */
interface Secrets {
  readonly type: "secrets";
  readonly secrets: readonly string[];
}

/** A request about the screen's pixels. Each is answered by a `camera` message, in order. */
export type ScreenshotCall =
  | { readonly type: "screenshot"; readonly still?: boolean }
  | { readonly type: "boxes"; readonly ids: readonly NodeId[] }
  /** With no size, the viewport goes back to what it was. */
  | { readonly type: "resize"; readonly size?: Size };

export interface ScreenshotAnswer {
  readonly type: "camera";
  readonly base64?: string;
  readonly boxes?: readonly (readonly [NodeId, Box])[];
  readonly error?: string;
}

export type FromDriver =
  | RunArgv
  /** Borrows the device. The messages below follow it. */
  | ({ readonly type: "link" } & Greeting)
  | { readonly type: "request"; readonly request: Request; readonly intent: Intent; readonly tracked: Tracked }
  | ScreenshotCall
  | Secrets
  | { readonly type: "leave" }
  /** Ends the session, not only this connection. */
  | { readonly type: "end" };

export interface Printed {
  readonly stdout: string;
  /** Set when `stdout` is base64. */
  readonly binary?: true;
  readonly stderr: string;
  readonly exitCode: number;
}

export interface Linked {
  readonly type: "linked";
  readonly hello: Hello;
  /** The screenshot calls that the device supports. */
  readonly camera: readonly ScreenshotCall["type"][];
  readonly announcements: readonly Announcement[];
}

export type FromSession =
  | { readonly type: "refused"; readonly code: string; readonly reason: string; readonly next: string }
  | { readonly type: "progress"; readonly text: string }
  | ({ readonly type: "printed" } & Printed)
  /** The command line is not for this session: the caller runs it. */
  | { readonly type: "declined" }
  | Linked
  | { readonly type: "report"; readonly report: Report | Lost }
  | Secrets
  | ScreenshotAnswer;
