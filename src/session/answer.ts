// Validates what a session answers to a command line. Every command comes this way, and loading zod
// would slow them all, so these few flat messages are checked by hand.
import type { FromSession } from "./protocol.ts";

const shapes: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  progress: { text: "string" },
  printed: { stdout: "string", stderr: "string", exitCode: "number" },
  refused: { code: "string", reason: "string", next: "string" },
  declined: {},
};

export function readCommandAnswer(json: string): FromSession {
  let message: Record<string, unknown>;
  try {
    message = Object(JSON.parse(json)) as Record<string, unknown>;
  } catch {
    // The parser's own message quotes the text, which may be secret.
    throw new Error("a malformed message: not JSON");
  }
  const type = String(message["type"]);
  const shape = Object.hasOwn(shapes, type) ? shapes[type] : undefined;
  const wrong = shape ? Object.keys(shape).find((field) => typeof message[field] !== shape[field]) : "type";
  if (wrong) throw new Error(`a malformed message: ${wrong}: not a value that is allowed there`);
  return message as FromSession;
}
