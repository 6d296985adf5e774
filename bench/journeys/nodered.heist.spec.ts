import { readFileSync } from "node:fs";
import { mergeTests } from "@playwright/test";
import {
  activate,
  appeared,
  contains,
  count,
  css,
  disappeared,
  doubleClick,
  downloaded,
  drag,
  element,
  exists,
  having,
  identifier,
  label,
  listed,
  open,
  prefix,
  press,
  rightClick,
  role,
  screenChanged,
  typeText,
  upload,
  value,
  waitFor,
  within,
} from "button-heist";
import { attach, expect, test as heistTest } from "button-heist/playwright";
import { flowFile, test as nodered } from "./nodered.ts";

const test = mergeTests(nodered, heistTest);
const button = (name: string) => element(role("button"), label(name));
const link = (name: string) => element(role("link"), label(name));
const canvas = identifier("red-ui-workspace-chart");
const node = (name: string) => within(canvas, label(name));
// The canvas is SVG whose ports, buttons and wires have no role or name, so only css reaches them.
const partOf = (name: string, part: string) =>
  within(element(css(".red-ui-flow-node-group"), having(label(name))), css(part));
const wire = css(".red-ui-flow-link");
const mask = [/\d+\/\d+\/\d+, \d+:\d+:\d+\s[AP]M/];

const start = open("/").expect(exists(node("double")), { timeout: 30_000 });
const edit = (name: string) => doubleClick(node(name)).expect(appeared(button("Done")), { timeout: 15_000 });
const done = activate(button("Done")).expect(disappeared(button("Done")));
const deploy = activate(link("Deploy")).expect(appeared(label("Successfully deployed")));
const renameFlow = (name: string) => [
  doubleClick(link("Orders")).expect(appeared(button("Done"))),
  typeText(name, { into: label("Name"), replace: true }),
  done.expect(appeared(link(name))),
  deploy,
];

test("edits a function in Monaco, deploys and reads the debug output", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    start,
    edit("double"),
    typeText("msg.payload *= 2; return msg;", { into: label("Editor content"), replace: true }),
    done,
    deploy,
    activate(identifier("red-ui-tab-debug-link-button")),
    activate(partOf("start", ".red-ui-flow-node-button-button")).expect(appeared(label("42"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("drags a node from the palette and wires it", { tag: "@breakable" }, async ({ runHeist, deployed }) => {
  const receipt = await runHeist([
    start,
    drag(label("debug"), { to: canvas }).expect(appeared(node("debug 1"))),
    drag(partOf("double", ".red-ui-flow-port-output"), { to: partOf("debug 1", ".red-ui-flow-port-input") }).expect(
      count(wire, 3),
    ),
    deploy,
  ]);
  expect((await deployed()).find(({ id }) => id === "n2")?.wires[0]).toHaveLength(2);
  await expect(receipt).toMatchReceipt({ mask });
});

test("renames a flow by double click", async ({ runHeist }) => {
  await expect(await runHeist([start, renameFlow("Refunds")])).toMatchReceipt({ mask });
});

test("deletes two selected nodes from the context menu and undoes it", async ({ runHeist }) => {
  const receipt = await runHeist([
    start,
    activate(node("double")),
    activate(node("out"), { holding: "ControlOrMeta" }),
    rightClick(node("out")).expect(appeared(label(prefix("Delete selection")))),
    activate(label(prefix("Delete selection"))).expect(listed(within(canvas, role("text")), ["start"])),
    press("ControlOrMeta+z").expect(appeared(node("double")), appeared(node("out"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("is warned of an invalid value before deploying", async ({ runHeist }) => {
  const receipt = await runHeist([
    start,
    edit("start"),
    // Only a red border says that the value is invalid.
    typeText("many", { into: element(role("textbox"), value("21")), replace: true }).expect(
      appeared(css(".red-ui-typedInput-container.input-error")),
    ),
    done,
    activate(link("Deploy")).expect(appeared(label(contains("not properly configured")))),
    activate(button("Confirm deploy")).expect(appeared(label("Successfully deployed"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("imports a flow file and downloads the export", async ({ page, runHeist }) => {
  // The heist proves the download. Playwright's event is here only to read the file's content afterwards.
  const download = page.waitForEvent("download", { timeout: 0 });
  const receipt = await runHeist([
    start,
    press("ControlOrMeta+i").expect(screenChanged("Import nodes")),
    upload(flowFile, { into: label("select a file to import") }),
    activate(button("Import")).expect(appeared(node("imported note"))),
    // The imported node follows the pointer until a click puts it down.
    activate(canvas),
    press("ControlOrMeta+e").expect(screenChanged("Export nodes")),
    activate(button("Download")).expect(downloaded("flows.json")),
  ]);
  expect(readFileSync(await (await download).path(), "utf8")).toContain("imported note");
  await expect(receipt).toMatchReceipt({ mask });
});

test("two users edit one flow and the second merges", async ({ otherPage, runHeist }) => {
  await runHeist(start);
  await runHeist([start, renameFlow("Refunds")], { device: await attach(otherPage) });
  const receipt = await runHeist([
    waitFor(exists(label("The flows on the server have been updated."))),
    activate(button("Review changes")).expect(appeared(button("Merge"))),
    activate(button("Merge")).expect(appeared(link("Refunds"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});
