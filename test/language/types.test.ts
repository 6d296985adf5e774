import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

test("right plans compile, and wrong ones don't", () => {
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const { status, stdout } = spawnSync("npx tsc -p test/language/types", { cwd, encoding: "utf8", shell: true });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
