import { JSDOM } from "jsdom";
import { attach } from "../../src/api/dom.ts";
import { locate, tryHeist } from "../../src/run/run.ts";
import type { TestReport } from "../../src/reporters/model.ts";
import { viewRun } from "../../src/reporters/view.ts";

export const HOSTILE =
  "</script><img src=x onerror=alert(1)> ````` @octocat ::error::x ##[error]y \u001b[2J \u0000 \ud800 ]]>";

/** Runs steps on a page whose elements may have inline handlers. */
export async function receiptOf(html: string, steps) {
  const { window } = new JSDOM(html, { runScripts: "dangerously" });
  Object.assign(window, { HOSTILE });
  const device = await attach(window);
  try {
    return await tryHeist(steps, { device });
  } finally {
    await device.close();
    window.close();
  }
}

export function testOf(title: string, receipt, more: Partial<TestReport> = {}, attempt = {}): TestReport {
  const attempts = [{ runs: [viewRun(receipt, locate)], changes: [], problems: [], ...attempt }];
  return { file: "/project/a.test.ts", titles: [title], status: receipt.status, durationMs: 12, attempts, ...more };
}
