import type { Printed } from "../../session/protocol.ts";
import { inert } from "../../reporters/inert.ts";
import { exitCodes, type Response } from "../execute.ts";
import type { Format } from "./flags.ts";

/** JSON that is safe on a terminal: control characters that JSON leaves unescaped are escaped too. */
export const jsonLine = (value: object): string => `${inert(JSON.stringify(value))}\n`;

export function print(response: Response, format: Format | undefined, terminal: boolean): Printed {
  const { model } = response;
  const exitCode = exitCodes[model.status];
  if (model.pngData && format !== "json") return { stdout: model.pngData, binary: true, stderr: "", exitCode };
  const style = format ?? (terminal ? "human" : "json");
  const complaint = "code" in model && !("admissible" in model) ? `${response.text("human")}\n` : "";
  // A script that captures the JSON should still show its user why it stopped.
  if (style === "json") return { stdout: jsonLine(model), stderr: terminal ? "" : complaint, exitCode };
  // A run that ended is a result, whatever went wrong after it.
  if ("steps" in model && "message" in model)
    return {
      stdout: `${response.text(style)}\n`,
      stderr: terminal ? "" : `${inert(String(model.message))}\n`,
      exitCode,
    };
  return { stdout: complaint ? "" : `${response.text(style)}\n`, stderr: complaint, exitCode };
}
