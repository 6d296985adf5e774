// `npm run bench` runs the comparisons with Playwright and Testing Library, each in a process of its own.
// `npm run bench -- NAME...` runs those files of this folder instead, and `-- all` runs every one.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const folder = new URL(".", import.meta.url);
const known = readdirSync(folder).flatMap((file) =>
  file.endsWith(".ts") && file !== "index.ts" ? file.slice(0, -3) : [],
);
const given = process.argv.slice(2);
const names = given.includes("all")
  ? known
  : given.length > 0
    ? given
    : ["steps", "jsdom", "scenes", "settle", "kits", "journeys", "footprint"];

const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${known.join(", ")}.`);
  process.exit(1);
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of names) {
  const file = fileURLToPath(new URL(`${name}.ts`, folder));
  if (spawnSync(process.execPath, ["--import", "tsx", file], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
