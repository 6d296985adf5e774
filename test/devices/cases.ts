import { describe, expect, test } from "vitest";
import { buildKits, casesOf, fieldFolder, type Case } from "../support/kits.ts";
import { html, run, type Rig } from "../support/rigs.ts";

/** Every field and kit case, on one rig. */
export function testCases(rig: Rig) {
  const check = (folder: () => string | Promise<string>) => async (_id: string, each: Case) => {
    const { device } = await rig({ ...each, folder: await folder() });
    const json = JSON.stringify(await run(device, each.source, each.want));
    for (const text of each.receiptHas ?? []) expect(json).toContain(text);
    for (const text of each.receiptLacks ?? []) expect(json).not.toContain(text);
  };
  test("a device goes forward and back, where a page may be restored and not loaded", async () => {
    const one = `<h1>One</h1><a href="/two">Next</a><button onclick="this.after('Done')">Go</button>`;
    const { device } = await rig(html(one, { "/two": `<h1>Two</h1><button onclick="history.back()">Back</button>` }));
    await run(
      device,
      `activate(label("Next")).expect(screenChanged("Two")); activate(label("Back")).expect(screenChanged("One"));
       activate(label("Go")).expect(appeared(label("Done")));`,
    );
  });
  const rows = (set: "field" | "kits") => casesOf(set).map((each) => [each.id, each] as const);
  describe("field", () =>
    test.each(rows("field"))(
      "%s",
      check(() => fieldFolder),
    ));
  describe("kits", () => test.each(rows("kits"))("%s", check(buildKits)));
}
