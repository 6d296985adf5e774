import { expect, onTestFinished, test } from "vitest";
import { createProject } from "./project.ts";

const SOURCE = `
import { activate, label, listen, runHeist } from "button-heist";
import { test } from "vitest";

test("misses", { timeout: 3000 }, async () => {
  await runHeist(activate(label("Sav")));
});

test.beforeAll(async () => {
  document.body.innerHTML = "<button>Save</button>";
  await runHeist(activate(label("Save")));
}, 100_000);

test("dials", { timeout: 100_000 }, async () => {
  const listener = await listen();
  const agent = (await import("button-heist/agent")).startAgent(listener);
  await runHeist(activate(label("Save")), { device: await listener.device() });
  agent.stop();
  await listener.close();
});
`;

test(
  "with no setup, a miss that outlasts its test explains itself, and the agent can dial",
  { timeout: 300_000 },
  async () => {
    const project = createProject({});
    onTestFinished(project.remove);
    project.write("plain.test.js", SOURCE);
    const { code, output } = await project.run("vitest run --environment=jsdom");

    expect(code).toBe(1);
    expect(output).toMatch(/Tests +1 failed \| 1 passed/);
    expect(output).toContain('activate(label("Sav")) failed: elementNotFound');
    expect(output).toContain('near miss  "Save" button');
    expect(output).toContain("plain.test.js:6:");
    expect(output).not.toMatch(/Serialized Error|unhandled/i);
  },
);
