import type { Descriptor } from "../descriptor.ts";
import { actionCommands } from "./actions.ts";
import { appleCommands } from "./apple.ts";
import { evidenceCommands } from "./evidence.ts";
import { gestureCommands } from "./gestures.ts";
import { heistCommands } from "./heists.ts";
import { inventoryCommands } from "./inventory.ts";
import { observeCommands } from "./observe.ts";
import { pixelCommands } from "./pixels.ts";
import { sessionCommands } from "./session.ts";

/** Every command. The CLI, JSON lines, MCP and the reference page are all generated from this list. */
export const catalog: readonly Descriptor[] = [
  ...sessionCommands,
  ...observeCommands,
  ...actionCommands,
  ...gestureCommands,
  ...appleCommands,
  ...heistCommands,
  ...evidenceCommands,
  ...pixelCommands,
  ...inventoryCommands,
];
