import { expect, onTestFinished, test } from "vitest";
import { createProject } from "./project.ts";

const SOURCE = `
import { activate, label, runHeist } from "button-heist";
import { test } from "vitest";

test("misses", { timeout: 3000 }, async () => {
  await runHeist(activate(label("Sav")));
});

test.beforeAll(async () => {
  document.body.innerHTML = "<button>Save</button>";
  await runHeist(activate(label("Save")));
}, 100_000);
`;

test("with no setup, a miss that outlasts its test still explains itself, briefly", { timeout: 300_000 }, async () => {
  const project = createProject({});
  onTestFinished(project.remove);
  project.write("plain.test.js", SOURCE);
  const { code, output } = await project.run("vitest run --environment=jsdom");

  expect(code).toBe(1);
  expect(output).toContain('activate(label("Sav")) failed: elementNotFound');
  expect(output).toContain('near miss  "Save" button');
  expect(output).toContain("plain.test.js:6:");
  expect(output).not.toMatch(/Serialized Error|unhandled/i);
});
