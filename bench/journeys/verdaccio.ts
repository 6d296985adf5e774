import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { request } from "@playwright/test";
import { test as base } from "./support.ts";

export const password = "correct-horse-9";
// An empty archive: the web pages read only the manifest.
const tarball = gzipSync(Buffer.alloc(1024));

function publication(name: string, version: string, description: string, dependencies = {}) {
  const file = `${name}-${version}.tgz`;
  const dist = {
    tarball: `http://127.0.0.1/${name}/-/${file}`,
    shasum: createHash("sha1").update(tarball).digest("hex"),
  };
  const readme = `# About ${name}\n\n${description}.`;
  return {
    name,
    readme,
    "dist-tags": { latest: version },
    versions: { [version]: { name, version, description, readme, dependencies, license: "MIT", dist } },
    _attachments: { [file]: { data: tarball.toString("base64"), length: tarball.length } },
  };
}

const publications = [
  publication("money", "1.0.0", "Adds up prices"),
  publication("cart", "1.0.0", "Holds items"),
  publication("cart", "2.0.0", "Holds items and their prices", { money: "^1.0.0" }),
  publication("@staff/payroll", "1.0.0", "Pays the staff"),
];

/** Before the first test: the user ada, two public packages, and one that only those who are signed in can see. */
export const test = base.extend<object, { seed: void }>({
  seed: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project }) => {
      const api = await request.newContext({ baseURL: project.use.baseURL, failOnStatusCode: true });
      // Playwright starts a new worker after a failure, which finds the data there.
      if (!(await api.get("/money", { failOnStatusCode: false })).ok()) {
        const user = await api.put("/-/user/org.couchdb.user:ada", { data: { name: "ada", password } });
        const headers = { authorization: `Bearer ${(await user.json()).token}` };
        for (const data of publications) await api.put(`/${encodeURIComponent(data.name)}`, { data, headers });
      }
      await api.dispose();
      await use();
    },
    { auto: true, scope: "worker" },
  ],
});
