import { expect, onTestFinished, test } from "vitest";
import { createProject } from "./project.ts";

const SOURCE = `
import { activate, appeared, label, listen, runHeist } from "button-heist";
import { expect, test, vi } from "vitest";

test("misses", { timeout: 3000 }, async () => {
  await runHeist(activate(label("Sav")));
});

test.beforeAll(async () => {
  document.body.innerHTML = "<button>Save</button>";
  await runHeist(activate(label("Save")));
}, 100_000);

test("fake timers", { timeout: 100_000 }, async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const step = activate(label("Save")).expect(appeared(label("Saved")), { timeout: 1000 });
  await expect(runHeist(step)).rejects.not.toThrow("Fake timers");
  setTimeout(() => document.body.append("Saved"), 10);
  await expect(runHeist(step)).rejects.toThrow("Fake timers are waiting");
});

test("project options", async () => {
  const { job } = await runHeist(activate(label("Save")), { allowErrors: ["own"] });
  expect(job).toMatchObject({ realTime: true, allowErrors: [{ pattern: "shared" }, "own"] });
}, 100_000);

test("dials", { timeout: 100_000 }, async () => {
  const listener = await listen();
  const agent = (await import("button-heist/agent")).startAgent(listener);
  await runHeist(activate(label("Save")), { device: await listener.device() });
  agent.stop();
  await listener.close();
});
`;

const CONFIG = "export default { test: { provide: { realTime: true, allowErrors: [/shared/] } } };";

test(
  "with no setup, a miss that outlasts its test explains itself, and the agent can dial",
  { timeout: 300_000 },
  async () => {
    const project = createProject({});
    onTestFinished(project.remove);
    project.write("plain.test.js", SOURCE);
    project.write("vitest.config.js", CONFIG);
    const { code, output } = await project.run("vitest run --environment=jsdom");

    expect(code).toBe(1);
    expect(output).toMatch(/Tests +1 failed \| 3 passed/);
    expect(output).toContain('activate(label("Sav")) failed: elementNotFound');
    expect(output).toContain('near miss  "Save" button');
    expect(output).toContain("plain.test.js:6:");
    expect(output).not.toMatch(/Serialized Error|unhandled/i);
  },
);

const THROWS = `
import { activate, label, runHeist } from "button-heist";
import { test } from "vitest";

const ways = {
  listener: (error) => { throw error; },
  timer: (error) => setTimeout(() => { throw error; }, 10),
  promise: (error) => void Promise.reject(error),
};
test.for(Object.keys(ways))("%s", { timeout: 100_000 }, async (way, { expect }) => {
  document.body.innerHTML = "<button>Known</button><button>Other</button>";
  for (const button of document.body.children)
    button.addEventListener("click", () => ways[way](new Error(button.textContent + " fault in a " + way)));
  const allowErrors = ["Known"];
  const { steps } = await runHeist(activate(label("Known")), { allowErrors });
  expect(steps[0].errors).toHaveLength(1);
  await expect(runHeist(activate(label("Other")), { allowErrors })).rejects.toThrow("appError");
});
`;

test.for(["jsdom", "happy-dom"])(
  "in %s, vitest reports only the uncaught errors that a run doesn't allow",
  { timeout: 300_000 },
  async (environment) => {
    const project = createProject({});
    onTestFinished(project.remove);
    project.write("throws.test.js", THROWS);
    const { output } = await project.run(`vitest run --environment=${environment}`);

    expect(output).toMatch(/Tests +3 passed.*\n.*Errors +3 errors/);
    expect(output).not.toContain("Known fault");
  },
);

test("the reporter alone is enough to report a plain import", { timeout: 300_000 }, async () => {
  const project = createProject({});
  onTestFinished(project.remove);
  project.write("plain.test.js", SOURCE);
  project.write("vitest.config.js", CONFIG);
  const { output } = await project.run("vitest run --environment=jsdom --reporter=button-heist/vitest/reporter");

  const statuses = project.report().tests.map(({ titles, status }) => `${titles[0]}: ${status}`);
  expect(statuses.sort(), output).toEqual([
    "dials: passed",
    "fake timers: passed",
    "misses: failed",
    "project options: passed",
  ]);
});
