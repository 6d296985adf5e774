import { expect, test } from "vitest";
import { Capture } from "../../src/run/interface/capture.ts";
import { outline } from "../../src/run/interface/outline.ts";
import { Device } from "../../src/runtime/device.ts";

const buttons = (parent: number, first: number, count: number) =>
  Array.from({ length: count }, (_, at) => ({
    id: first + at,
    parent,
    after: at && first + at - 1,
    role: "button",
    label: `B${first + at}`,
  }));

const device = new Device({
  hello: { protocol: 1, platform: "test", name: "test", capabilities: [] },
  listen: (receive) =>
    receive({
      type: "patch",
      put: [
        { id: 1, parent: 0, after: 0, role: "list", label: "Long", scrollable: true },
        { id: 2, parent: 0, after: 1, role: "main" },
        ...buttons(1, 1000, 450),
        ...buttons(2, 10_000, 6000),
      ],
    }),
  send() {},
  async close() {},
});

test("a scroll container and the whole are bounded, and what is left out is counted", () => {
  const capture = new Capture(device, () => true);
  capture.add(device.mirror.roots());
  const { elements, omitted } = capture;
  expect(elements).toHaveLength(5000);
  expect(omitted).toEqual([
    { reason: "containerLimit", container: 'label("Long")', count: 150 },
    { reason: "totalLimit", count: device.mirror.size - 5000 - 150 },
  ]);
  expect(outline({ screen: "", detail: "summary", elements, omitted }, " ")).toContain('… 150 more in label("Long")');
});

test("a container that is asked for is listed whole", () => {
  const capture = new Capture(device, () => true);
  capture.add([device.mirror.get(1)!], { uncapped: true });
  expect([capture.elements.length, capture.omitted]).toEqual([451, []]);
});
