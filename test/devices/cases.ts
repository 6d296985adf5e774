import { describe, expect, test } from "vitest";
import { buildKits, casesOf, fieldFolder, type Case } from "../support/kits.ts";
import { run, type Rig } from "../support/rigs.ts";

/** Every field and kit case, on one rig. */
export function testCases(rig: Rig) {
  const check = (folder: () => string | Promise<string>) => async (_id: string, each: Case) => {
    const { device } = await rig({ ...each, folder: await folder() });
    const json = JSON.stringify(await run(device, each.source, each.want));
    for (const text of each.receiptHas ?? []) expect(json).toContain(text);
    for (const text of each.receiptLacks ?? []) expect(json).not.toContain(text);
  };
  const rows = (set: "field" | "kits") => casesOf(set).map((each) => [each.id, each] as const);
  describe("field", () =>
    test.each(rows("field"))(
      "%s",
      check(() => fieldFolder),
    ));
  describe("kits", () => test.each(rows("kits"))("%s", check(buildKits)));
}
