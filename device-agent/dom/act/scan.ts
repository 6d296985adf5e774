import type { NodeId } from "../../../src/tree/node.ts";
import type { Actor, Turn } from "../../core/platform.ts";
import type { Stage } from "./stage.ts";

export class Scanner {
  moving = false;

  constructor(_stage: Stage) {}

  async next(_scopes: readonly NodeId[] | undefined, _turn: Turn): ReturnType<Actor["scan"]> {
    return { type: "scanned", rows: [], end: "complete" };
  }

  async end(_restore: boolean): Promise<void> {}
}
