import { describe } from "vitest";
import { hasFirefox, launchFirefox } from "../support/other-browsers.ts";
import { useDriver } from "../support/rigs.ts";
import { testCases } from "../devices/cases.ts";

describe.skipIf(!hasFirefox)("Firefox", () => testCases(useDriver(launchFirefox)));
