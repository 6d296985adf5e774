// A receipt that can't show a change is no proof that there was none.
import { expect, test } from "vitest";
import { activate, appeared, css, formatReceipt, label, role, url, within } from "../../src/api/index.ts";
import { createMatchers } from "../../src/runners/matchers.ts";
import { open } from "../runtime/page.ts";

const matchers = createMatchers({ attempt: () => undefined, store: () => expect.unreachable() });
const passesWithNot = (name, receipt, ...args) => !matchers[name].call({ isNot: true }, receipt, ...args).pass;

const PAGE = `<main><button onclick="this.outerHTML = '<p class=error>Declined</p>'">Pay</button></main>`;
const pay = activate(label("Pay"));
const paid = async (step = pay) => (await open(PAGE)).heist(step);
const onDevice = (receipt, facts) => ({ ...receipt, job: { ...receipt.job, ...facts } });

test("a selector is judged only if the run used it", async () => {
  const untracked = await paid();
  expect(() => passesWithNot("toHaveAppeared", untracked, css(".error"))).toThrow('uses css(".error")');
  expect(() => formatReceipt(untracked, { mask: css(".error") })).toThrow("A mask would hide nothing");
  const tracked = await paid(pay.expect(appeared(css(".error"))));
  expect(passesWithNot("toHaveAppeared", tracked, css(".error"))).toBe(false);
  expect(formatReceipt(tracked, { mask: css(".error") })).not.toContain("Declined");
});

test("an absence needs a scope that matched", async () => {
  const receipt = await paid();
  expect(passesWithNot("toHaveAppeared", receipt, within(role("main"), label("Oops")))).toBe(true);
  expect(() => passesWithNot("toHaveAppeared", receipt, within(role("form"), label("Declined")))).toThrow(
    'its scope role("form") matched nothing',
  );
});

test("an absence needs a device that would have reported the change", async () => {
  const receipt = await paid();
  const basic = onDevice(receipt, { capabilities: ["activate"] });
  expect(passesWithNot("toHaveAnnounced", receipt, "Paid")).toBe(true);
  expect(() => passesWithNot("toHaveAnnounced", basic, "Paid")).toThrow("doesn't support notification");
  expect(() => passesWithNot("toHaveAppeared", basic, url("/retry"))).toThrow("doesn't support url");
  const polled = onDevice(receipt, { sampled: true });
  expect(() => passesWithNot("toHaveAppeared", polled, "Oops")).toThrow("doesn't support never");
  expect(passesWithNot("toHaveAppeared", polled, "Declined")).toBe(false);
});

test("an absence needs content that was read", async () => {
  const receipt = await paid();
  const frame = { id: 9000, parent: 0, after: 0, role: "iframe", label: "Card", unreadable: true };
  const events = [...receipt.history.events, { type: "patch", at: 0, put: [frame] }];
  const framed = { ...receipt, history: { ...receipt.history, events } };
  expect(() => passesWithNot("toHaveAppeared", framed, "Oops")).toThrow("can't read the content");
  expect(passesWithNot("toHaveAppeared", framed, within(role("main"), label("Oops")))).toBe(true);
});
