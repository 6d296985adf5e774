// The tables of limits, from the constants that enforce them.
import { MAX_LINE_BYTES } from "../../src/commands/json-lines.ts";
import { MAX_UPLOAD_BYTES } from "../../src/devices/uploads.ts";
import { limits } from "../../src/plan/limits.ts";
import { MAX_RECEIPT_BYTES } from "../../src/receipts/read.ts";
import { MAX_NODES } from "../../src/runtime/device.ts";
import { MAX_HISTORY } from "../../src/runtime/run.ts";
import { MAX_DEPTH } from "../../src/runtime/tree.ts";
import { MAX_BYTES as MAX_SETTINGS_BYTES } from "../../src/settings/config.ts";
import { GREETING_MS, MAX_AGENTS } from "../../src/wire/bridge.ts";
import { MAX_ITEMS, MAX_MESSAGE_BYTES, MAX_NODE_ITEMS } from "../../src/wire/schema.ts";
import { table } from "./markdown.ts";

type Format = (amount: number) => string;

const count: Format = (amount) => amount.toLocaleString("en-US");
const seconds: Format = (amount) => `${amount} s`;
const bytes: Format = (amount) => {
  if (amount % 2 ** 20 === 0) return `${amount / 2 ** 20} MiB`;
  return amount % 2 ** 10 === 0 ? `${amount / 2 ** 10} KiB` : `${amount} bytes`;
};

const planLimits: Record<keyof typeof limits, readonly [subject: string, format: Format]> = {
  steps: ["Steps. Those of a definition count once, and again at every call.", count],
  depth: ["The depth of branches, loops, definitions and calls", count],
  definitions: ["Definitions, counting nested ones and namespaces", count],
  assertions: ["Predicates in one list", count],
  loopItems: ["The items of a `forEach`", count],
  parameters: ["The parameters of one heist or definition", count],
  nameBytes: ["A name", bytes],
  stringBytes: ["One text", bytes],
  totalStringBytes: ["All texts together, counted as steps are", bytes],
  patternParts: ["The parts of a `RegExp`, with counted repetitions written out", count],
  timeout: ["A step's timeout", seconds],
  duration: ["A gesture's duration", seconds],
  parts: ["Objects and arrays in a plan's JSON", count],
  nesting: ["The depth of a plan's JSON", count],
  sourceBytes: ["Source text", bytes],
  sourceTokens: ["Tokens in source text", count],
  sourceNames: ["Different names in source text", count],
  sourceExpansion: ["Expressions in source text, with its constants written out", count],
  manifestBytes: ["A package's `manifest.json`", bytes],
  planBytes: ["A package's `plan.json`", bytes],
};

const LOST = "The step fails as `connectionLost`.";

export const limitTables = {
  "plan limits": table(
    ["Subject", "At most"],
    Object.entries(limits).map(([key, amount]) => {
      const [subject, format] = planLimits[key as keyof typeof limits];
      return [subject, format(amount)];
    }),
  ),
  "other limits": table(
    ["Subject", "At most", "Past that"],
    [
      ["Elements in an app's interface", count(MAX_NODES), LOST],
      [
        "An element's depth, not counting plain wrappers",
        count(MAX_DEPTH),
        "A step that needs its place fails as `unsupported`.",
      ],
      ["Actions, rotors or entries of custom content on one element", count(MAX_NODE_ITEMS), LOST],
      ["One message from the app", bytes(MAX_MESSAGE_BYTES), LOST],
      ["Items in a list in such a message", count(MAX_ITEMS), LOST],
      ["Events and changed elements in one run", count(MAX_HISTORY), "The step fails as `timedOut`."],
      ["The files of one `upload`", bytes(MAX_UPLOAD_BYTES), "The step fails."],
      ["Apps connected to one listener", count(MAX_AGENTS), "The next app is refused."],
      ["The time for an app to greet a listener", seconds(GREETING_MS / 1000), "That app is refused."],
      ["A stored receipt, zipped or not", bytes(MAX_RECEIPT_BYTES), "The error is `receipt.too_large`."],
      ["One line of `json_lines`", bytes(MAX_LINE_BYTES), "That line is refused."],
      ["The settings file", bytes(MAX_SETTINGS_BYTES), "The error is `config.read_failed`."],
    ],
  ),
};
