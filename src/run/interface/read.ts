// `device.read(target)` and `device.outline()`. Importing this file gives every device those two methods.
import { refuseExtra } from "../../dsl/arguments.ts";
import { admitWritten, toTarget } from "../../dsl/compile.ts";
import { JOIN_CHECKS } from "../../dsl/targets.ts";
import type { Target } from "../../plan/model.ts";
import type { TreeNode } from "../../protocol/node.ts";
import { type Device, type ElementData, setInterfaceReader } from "../../runtime/device.ts";
import { Problem } from "../../runtime/problem.ts";
import { findAll } from "../../runtime/resolve.ts";
import { readHook, runPlan } from "../run.ts";
import { outline, summaryOf } from "./outline.ts";
import { unanswered, waitUntilSettled } from "./query.ts";

/** The matches of a target once the app has settled, in reading order. It doesn't wait for there to be any. */
export async function findSettled(device: Device, target: Target, signal?: AbortSignal): Promise<TreeNode[]> {
  const cases = [{ predicate: { type: "exists", target }, body: [] }] as const;
  // A `when` with an empty branch settles the app, has the agent track any css, and refuses what the device lacks.
  const plan = admitWritten({ version: 3, body: [{ type: "conditional", conditional: { cases } }] });
  let matches: TreeNode[] = [];
  // The mirror is read as the step ends, since a run that waits for the device may change it straight afterwards.
  const onStep = () => (): void => {
    matches = device.mirror.inReadingOrder(findAll(device.mirror, target));
  };
  const { failure } = await runPlan(plan, { device, signal, allowErrors: true, onStep }, { leavesErrors: true });
  if (failure?.kind === "unsupported") throw new Problem("request.invalid", failure.message, "Use another target.");
  if (failure) throw unanswered(device, failure.message);
  return matches;
}

function dataOf(device: Device, node: TreeNode): ElementData {
  // The node is masked before its id is dropped, since the redactor knows a secret field by its id.
  const {
    id,
    parent: _parent,
    after: _after,
    ranks: _ranks,
    visibility: _visibility,
    ...semantics
  } = device.redact(node);
  const { selectors: _selectors, holds: _holds, cssOnly: _cssOnly, ...data } = semantics;
  const isFocused = id === device.mirror.focus || id === device.mirror.active;
  // It is a copy, so that a test which sorts or changes it can't change the mirror.
  return JSON.parse(JSON.stringify({ ...data, ...(isFocused && { focused: true }) })) as ElementData;
}

setInterfaceReader({
  async read(device, target, extra) {
    refuseExtra("device.read", extra, JOIN_CHECKS);
    readHook(device);
    return (await findSettled(device, toTarget(target, "device.read"))).map((node) => dataOf(device, node));
  },
  async outline(device) {
    readHook(device);
    await waitUntilSettled(device);
    return outline(summaryOf(device), "  ");
  },
});
