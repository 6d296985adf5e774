import { expect, test } from "button-heist/playwright";
import { mount } from "./shared/app.js";
import { receiptTests } from "./shared/matchers.js";

test.beforeEach(({ page }) => page.evaluate(mount, { quiet: false }));

receiptTests(test, expect);
