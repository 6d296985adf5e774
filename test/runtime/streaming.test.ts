// Text that is streamed into one element costs a receipt no more than its length.
import { expect, test } from "vitest";
import { parseHeist } from "../../src/api/browser.ts";
import { replay } from "../../src/runtime/replay.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };

function stream(count, predicates, { isLive = false } = {}) {
  let text = "";
  const frames = Array.from({ length: count }, (_, index) => {
    text += `token${index} `;
    const announcements = isLive ? [{ text, priority: "polite", node: 2 }] : undefined;
    return { tree: [go, { id: 2, role: "paragraph", label: `${text}▍` }], announcements };
  });
  const end = { tree: [...frames.at(-1).tree, { id: 3, label: "End" }] };
  return scripted({ tree: [go] }, () => [...frames, end]).heist(
    parseHeist(`activate(label("Go")).expect(${predicates})`),
  );
}

test.each([false, true])("four times the tokens give under five times the receipt (announced: %s)", async (isLive) => {
  const sizeOf = async (count) => JSON.stringify(await stream(count, `appeared(label("End"))`, { isLive })).length;
  expect((await sizeOf(1600)) / (await sizeOf(400))).toBeLessThan(5);
});

test.each([
  [`appeared(label(suffix("token100 ▍"))), appeared(label("End"))`, "passed"],
  [`never(appeared(label(suffix("token100 ▍"))))`, "failed"],
  [`inOrder(appeared(label(contains("token100 "))), appeared(label(contains("token101 "))))`, "passed"],
])("the version that decides %s is kept, so the history replays", async (predicates, status) => {
  const receipt = JSON.parse(JSON.stringify(await stream(200, predicates)));
  expect(receipt.status).toBe(status);
  expect(replay(receipt.job, receipt.history)).toEqual(receipt);
});
