import { expect, test } from "button-heist/vitest";
import { beforeEach } from "vitest";
import { mount } from "./shared/app.js";
import { receiptTests } from "./shared/matchers.js";

beforeEach(() => mount({ quiet: false }));

receiptTests(test, expect);
