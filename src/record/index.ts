// The public function of the recorder. It loads the rest of this folder at its first call, to keep the package quick to import.
import type { Refinement } from "../refine/refinement.ts";
import type { RecordOptions } from "./recording.ts";

export type { RecordOptions };

/** Opens `url` in a visible browser. When that is closed, resolves to what the person did, as a heist. */
export async function record(url: string, options?: RecordOptions): Promise<Refinement> {
  const recording = await (await import("./recording.ts")).startRecording(url, options);
  await recording.ended;
  return recording.heist();
}
