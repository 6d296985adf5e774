import { useBrowser } from "../support/browser.ts";
import { attached, type Rig } from "../support/rigs.ts";
import { testCases, testMoreCases } from "./cases.ts";

const { newPage } = useBrowser();

const rig: Rig = async (app) => attached(await newPage(), app);

testCases(rig);
testMoreCases(rig);
