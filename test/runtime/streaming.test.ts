// Text that is streamed into one element costs a receipt no more than its length.
import { expect, test } from "vitest";
import { parseHeist } from "../../src/api/browser.ts";
import { replay } from "../../src/runtime/replay.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };

function stream(count, predicates, { isLive = false, isRedrawn = false } = {}) {
  let text = "";
  const frames = Array.from({ length: count }, (_, index) => {
    text += `token${index} `;
    const announcements = isLive ? [{ text, priority: "polite", node: 2 }] : undefined;
    const id = isRedrawn ? 10 + 2 * index : 10;
    const answer = [
      { id, role: "heading", label: "Answer" },
      { id: id + 1, role: "paragraph", label: `${text}▍` },
    ];
    return { tree: [go, { id: 2, role: "log", children: answer }], announcements };
  });
  const end = { tree: [...frames.at(-1).tree, { id: 3, label: "End" }] };
  return scripted({ tree: [go] }, () => [...frames, end]).heist(
    parseHeist(`activate(label("Go")).expect(${predicates})`),
  );
}

test.each([{}, { isLive: true }, { isRedrawn: true }])(
  "four times the tokens give under five times the receipt: %o",
  async (how) => {
    const sizeOf = async (count) => JSON.stringify(await stream(count, `appeared(label("End"))`, how)).length;
    expect((await sizeOf(800)) / (await sizeOf(200))).toBeLessThan(5);
  },
);

test.each([
  [`appeared(label(suffix("token100 ▍"))), appeared(label("End"))`, "passed"],
  [`never(appeared(label(suffix("token100 ▍"))))`, "failed"],
  [`inOrder(appeared(label(contains("token100 "))), appeared(label(contains("token101 "))))`, "passed"],
])("the version that decides %s is kept, so the history replays", async (predicates, status) => {
  for (const isRedrawn of [false, true]) {
    const receipt = JSON.parse(JSON.stringify(await stream(200, predicates, { isRedrawn })));
    expect(receipt.status).toBe(status);
    expect(replay(receipt.job, receipt.history)).toEqual(receipt);
  }
});
