import { AsyncResource } from "node:async_hooks";
import type { RunOptions, StepStart } from "../../run/run.ts";
import { requirePlaywright } from "./load.ts";

interface OpenStep {
  /** Playwright nests a step under the one in whose async context it starts. */
  readonly scope: Promise<AsyncResource>;
  readonly children: Promise<void>[];
  end(passed: boolean): void;
}

const currentScope = (): AsyncResource => new AsyncResource("button-heist.step");

function show({ title, location }: StepStart, parent: OpenStep): OpenStep {
  const children: Promise<void>[] = [];
  let end: OpenStep["end"] = () => {};
  const ended = new Promise<boolean>((resolve) => (end = resolve));
  const scope = new Promise<AsyncResource>((resolve) => {
    const body = async (): Promise<void> => {
      resolve(currentScope());
      const passed = await ended;
      await Promise.all(children);
      if (!passed) throw Object.assign(new Error(`${title} failed`), { stack: "" });
    };
    // The error above only marks the step as failed in the report. The run's own error is what fails the test.
    const step = parent.scope.then((within) =>
      within.runInAsyncScope(() => requirePlaywright().test.step(title, body, { location })),
    );
    parent.children.push(step.catch(() => resolve(parent.scope)));
  });
  return { scope, children, end };
}

/** Shows each step of a run as a `test.step`. `close` waits for Playwright to have them all. */
export function playwrightSteps(userHook: RunOptions["onStep"]): {
  onStep: RunOptions["onStep"];
  close: () => Promise<unknown>;
} {
  const root: OpenStep = { scope: Promise.resolve(currentScope()), children: [], end() {} };
  const open: OpenStep[] = [];
  return {
    onStep(step) {
      open.push(show(step, open.at(-1) ?? root));
      const userEnd = userHook?.(step);
      return (result) => {
        open.pop()?.end(result.status === "passed");
        if (typeof userEnd === "function") userEnd(result);
      };
    },
    close() {
      for (const step of open.splice(0)) step.end(false);
      return Promise.all(root.children);
    },
  };
}
