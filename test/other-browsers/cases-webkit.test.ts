import { describe } from "vitest";
import { hasWebKit, launchWebKit } from "../support/other-browsers.ts";
import { useDriver } from "../support/rigs.ts";
import { testCases } from "../devices/cases.ts";

describe.skipIf(!hasWebKit)("WebKit", () => testCases(useDriver(launchWebKit)));
