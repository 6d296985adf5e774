import { useBrowser } from "../support/browser.ts";
import { attached } from "../support/rigs.ts";
import { testCases } from "./cases.ts";

const { newPage } = useBrowser();

testCases(async (app) => attached(await newPage(), app));
