// Puts zod's issues into words. No text from the input is repeated, except keys and enum names.
import * as z from "zod/mini";
import { PlanError, type PlanFault } from "../error.ts";
import { didYouMean } from "../spelling.ts";
import { printString } from "../print/syntax.ts";
import { rawSiteOf } from "../sites.ts";
import { checkSize } from "./size.ts";

type Issue = z.core.$ZodIssue;

const SEE_FORMAT = "See docs/reference/plans.md for the format.";

/**
 * Makes zod stop at the first fault, as its own `validate` does. Listing thousands of faults would make a refusal
 * slow.
 */
const FIRST_FAULT: object = { abortEarly: true };

const quote = (name: string): string => printString(name.slice(0, 64));

/**
 * For a failed union, the issue of the branch that was most likely meant: one of the right type, with the fewest
 * faults.
 */
function narrow(issue: Issue): Issue {
  if (issue.code !== "invalid_union") return issue;
  const meant = issue.errors
    .filter((issues) => !issues.some(({ code, path }) => code === "invalid_type" && path.length === 0))
    .sort((one, other) => one.length - other.length)[0]?.[0];
  return meant ? narrow({ ...meant, path: [...issue.path, ...meant.path] }) : issue;
}

function unknownName(key: string, given: unknown, known: readonly unknown[]): PlanFault {
  const names = known.map(String);
  if (/version$|^extensions$/i.test(key)) {
    const reason = `Only "${key}": ${names.join()} can be read.`;
    return { code: "unsupported_version", reason, hint: "Write the plan again with this version of Button Heist." };
  }
  if (typeof given !== "string") {
    return { code: "invalid_shape", reason: `"${key}" needs a name.`, hint: didYouMean("", names, SEE_FORMAT) };
  }
  return {
    code: "unknown_name",
    reason: `${quote(given)} is not known here.`,
    hint: didYouMean(given, names, SEE_FORMAT),
  };
}

function outOfRange(key: string, bound: string, origin: string): PlanFault {
  const unit = ["timeout", "duration", "for"].includes(key) ? " (seconds)" : "";
  const reason = origin === "array" ? `The length of "${key}" must be ${bound}.` : `"${key}" must be ${bound}${unit}.`;
  return { code: "out_of_range", reason, hint: "Values are never clamped: give one in range." };
}

function describe(issue: Issue, key: string, given: unknown): PlanFault {
  switch (issue.code) {
    case "unrecognized_keys":
      return {
        code: "unknown_key",
        reason: `The key ${quote(issue.keys[0] ?? "")} is not known here.`,
        hint: SEE_FORMAT,
      };
    case "invalid_value":
      return unknownName(key, given, issue.values);
    case "too_small":
      return outOfRange(key, `${issue.inclusive ? "at least" : "above"} ${issue.minimum}`, issue.origin);
    case "too_big":
      return outOfRange(key, `at most ${issue.maximum}`, issue.origin);
    case "custom":
      return { code: "invalid_shape", reason: `"${key}" has the wrong keys.`, hint: issue.message };
    case "invalid_type": {
      const fault = given === undefined ? "is missing" : `must be of type ${issue.expected}`;
      return { code: "invalid_shape", reason: `"${key}" ${fault}.`, hint: SEE_FORMAT };
    }
    default:
      if ("options" in issue && Array.isArray(issue.options)) return unknownName(key, given, issue.options);
      if (given === undefined) return { code: "invalid_shape", reason: `"${key}" is missing.`, hint: SEE_FORMAT };
      return { code: "invalid_shape", reason: `"${key}" has the wrong form.`, hint: SEE_FORMAT };
  }
}

/** Bounds untrusted JSON and parses it, or throws its first fault as a `PlanError`. */
export function parseShape<Output>(schema: z.ZodMiniType<Output>, input: unknown, what = "plan"): Output {
  checkSize(input);
  const result = z.safeParse(schema, input, FIRST_FAULT);
  if (result.success) return result.data;
  const issue = narrow(result.error.issues[0] as Issue);
  let [path, key, given] = ["$", what, input];
  let step: object | undefined;
  for (const part of issue.path) {
    path += typeof part === "number" ? `[${part}]` : `.${String(part)}`;
    if (typeof part === "string") key = part;
    given = (given as Record<PropertyKey, unknown> | null | undefined)?.[part];
    if (typeof given === "object" && given !== null && rawSiteOf(given)) step = given;
  }
  throw new PlanError({ ...describe(issue, key, given), path, step });
}
