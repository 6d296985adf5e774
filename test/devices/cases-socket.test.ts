import { useBrowser } from "../support/browser.ts";
import { dialled } from "../support/rigs.ts";
import { testCases } from "./cases.ts";

const { newPage } = useBrowser();

testCases(async (app) => dialled(await newPage(), app));
