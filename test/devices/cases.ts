import { describe, expect, test } from "vitest";
import { buildKits, casesOf, fieldFolder, moreFolder, type Case } from "../support/kits.ts";
import { html, run, type Rig } from "../support/rigs.ts";
import type { Route } from "../support/serve.ts";

/** Answers after `ms`, by sending the browser on to `then`. */
const wait: Route = (request, response) => {
  const query = new URL(request.url!, "http://127.0.0.1").searchParams;
  const answer = () => response.writeHead(302, { Location: query.get("then") ?? "/helpers.js" }).end();
  setTimeout(answer, Number(query.get("ms")));
};

function testSet(rig: Rig, set: Parameters<typeof casesOf>[0], folder: () => string | Promise<string>) {
  describe(set, () =>
    test.each(casesOf(set).map((each) => [each.id, each] as const))("%s", async (_id: string, each: Case) => {
      const { device } = await rig({ ...each, folder: await folder(), routes: { "/wait": wait } });
      const json = JSON.stringify(await run(device, each.source, each.want));
      for (const text of each.receiptHas ?? []) expect(json).toContain(text);
      for (const text of each.receiptLacks ?? []) expect(json).not.toContain(text);
    }),
  );
}

/** Corners of scrolling, feeds, live regions and secrets. */
export const testMoreCases = (rig: Rig) => testSet(rig, "more", () => moreFolder);

/** Every field and kit case, on one rig. */
export function testCases(rig: Rig) {
  test("a device goes forward and back, where a page may be restored and not loaded", async () => {
    const one = `<h1>One</h1><a href="/two">Next</a><button onclick="this.after('Done')">Go</button>`;
    const { device } = await rig(html(one, { "/two": `<h1>Two</h1><button onclick="history.back()">Back</button>` }));
    await run(
      device,
      `activate(label("Next")).expect(screenChanged("Two")); activate(label("Back")).expect(screenChanged("One"));
       activate(label("Go")).expect(appeared(label("Done")));`,
    );
  });
  testSet(rig, "field", () => fieldFolder);
  testSet(rig, "kits", buildKits);
}
