import { expect, test } from "vitest";
import { activate, label } from "../../src/dsl/index.ts";
import { formatReceipt } from "../../src/run/format.ts";
import { matchFile } from "../../src/runners/receipt-file.ts";
import { receiptOf } from "../reporters/support.ts";
import { scripted } from "../runtime/scripted.ts";

const KEPT = '# pays\n\n✓ activate(label("Payé"))\n';
const receipt = await receiptOf("<button>Payé</button>", activate(label("Payé")));

test.each([
  ["CRLF", KEPT.replaceAll("\n", "\r\n"), true],
  ["CR", KEPT.replaceAll("\n", "\r"), true],
  ["accents in two parts", KEPT.normalize("NFD"), true],
  ["no accents", KEPT.replaceAll("é", "e"), false],
])("a receipt file saved with %s", (_, saved, pass) => {
  const store = {
    test: { file: "a.test.ts", titles: ["pays"] },
    updateCommand: "update",
    read: () => saved,
    offer: (_path, text, kept) => ({ pass: text === kept, written: false }),
  };
  const attempt = { receiptFiles: 0, changes: [], redact: (text) => text };
  expect(matchFile(receipt, {}, store, attempt)).toMatchObject({ pass });
});

test("a count that differs from the file's is itemised, with its masks", async () => {
  const hide = { id: 1, role: "button", label: "Hide", actions: ["activate"] };
  const tips = Array.from({ length: 9 }, (_, index) => ({ id: 2 + index, label: `Tip ${index} for Ada` }));
  const hidden = await scripted({ tree: [hide, ...tips] }, () => [{ tree: [hide] }]).heist(activate(label("Hide")));
  const messageFor = (kept) => {
    const store = {
      test: { file: "a.test.ts", titles: ["hides"] },
      updateCommand: "update",
      read: () => kept,
      offer: () => ({ pass: false, written: false }),
    };
    return matchFile(hidden, { mask: "Ada" }, store, {
      receiptFiles: 0,
      changes: [],
      redact: (text) => text,
    }).message();
  };
  const text = formatReceipt(hidden, { mask: "Ada" });
  expect(messageFor(text.replace(/digest \w+/, "digest 00000000"))).toMatch(
    /In this run, "… 7 more text elements \(digest \w+\)" stands for:\n {4}- "Tip 2 for <masked>" text\n/,
  );
  expect(messageFor(text.replace("Tip 0", "Hint 0"))).not.toContain("stands for");
});
