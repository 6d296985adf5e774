import { createHash } from "node:crypto";
import type { Plan } from "../plan/model.ts";
import { SECRET_MASK } from "../plan/print.ts";
import { isJson, withoutBareDeadlines } from "../plan/rewrite.ts";

function outline(part: unknown): unknown {
  if (!isJson(part)) return undefined;
  const keys = Object.keys(part).sort();
  return [part["type"] ?? part["kind"], ...keys.filter((key) => isJson(part[key])).map((key) => outline(part[key]))];
}

/**
 * A hash that is equal for all runs of one plan. It covers the plan's structure and none of its text,
 * because a failed run masks the text that it had yet to type, and a hash of a password could be
 * cracked. `samePlan` compares the texts.
 */
export function fingerprintOf(plan: Plan): string {
  return createHash("sha256")
    .update(JSON.stringify(outline(withoutBareDeadlines(plan))))
    .digest("hex")
    .slice(0, 12);
}

// Ports are ignored, because a test server gets another one each time.
const withoutPort = (text: string): string => text.replace(/^(https?:\/\/[^/]+):\d+/, "$1");

/** Whether two plans, or parts of them, are the same wherever neither is masked. */
export function samePlan(one: unknown, other: unknown): boolean {
  return agree(withoutBareDeadlines(one), withoutBareDeadlines(other));
}

function agree(one: unknown, other: unknown): boolean {
  if (typeof one === "string" && typeof other === "string") {
    return withoutPort(one) === withoutPort(other) || one.includes(SECRET_MASK) || other.includes(SECRET_MASK);
  }
  if (!isJson(one) || !isJson(other)) return one === other;
  return Object.keys({ ...one, ...other }).every((key) => agree(one[key], other[key]));
}
