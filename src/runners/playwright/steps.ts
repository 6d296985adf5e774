import { AsyncResource } from "node:async_hooks";
import type { RunOptions, StepStart } from "../../run/run.ts";
import { needRunner } from "./runner.ts";

interface Shown {
  /** Playwright nests a step under the one in whose async context it starts. */
  readonly scope: Promise<AsyncResource>;
  readonly inner: Promise<void>[];
  end(passed: boolean): void;
}

const presentScope = (): AsyncResource => new AsyncResource("button-heist.step");

function show({ title, location }: StepStart, parent: Shown): Shown {
  const inner: Promise<void>[] = [];
  let end: Shown["end"] = () => {};
  const ended = new Promise<boolean>((resolve) => (end = resolve));
  const scope = new Promise<AsyncResource>((resolve) => {
    const body = async (): Promise<void> => {
      resolve(presentScope());
      const passed = await ended;
      await Promise.all(inner);
      if (!passed) throw Object.assign(new Error(`${title} failed`), { stack: "" });
    };
    // The throw only marks the step: the run's own error is what fails the test.
    const step = parent.scope.then((within) =>
      within.runInAsyncScope(() => needRunner().test.step(title, body, { location })),
    );
    parent.inner.push(step.catch(() => resolve(parent.scope)));
  });
  return { scope, inner, end };
}

/** Shows each step of a run as a `test.step`. `close` waits for Playwright to have them all. */
export function playwrightSteps(theirs: RunOptions["onStep"]): {
  onStep: RunOptions["onStep"];
  close: () => Promise<unknown>;
} {
  const root: Shown = { scope: Promise.resolve(presentScope()), inner: [], end() {} };
  const open: Shown[] = [];
  return {
    onStep(step) {
      open.push(show(step, open.at(-1) ?? root));
      const theirEnd = theirs?.(step);
      return (result) => {
        open.pop()?.end(result.status === "passed");
        if (typeof theirEnd === "function") theirEnd(result);
      };
    },
    close() {
      for (const step of open.splice(0)) step.end(false);
      return Promise.all(root.inner);
    },
  };
}
