import { expect, test } from "vitest";
import { activate, label } from "../../src/dsl/index.ts";
import { matchFile } from "../../src/runners/receipt-file.ts";
import { receiptOf } from "../reporters/support.ts";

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
