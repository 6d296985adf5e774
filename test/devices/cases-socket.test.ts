import { useBrowser } from "../support/browser.ts";
import { dialled, type Rig } from "../support/rigs.ts";
import { testCases, testMoreCases } from "./cases.ts";

const { newPage } = useBrowser();

const rig: Rig = async (app) => dialled(await newPage(), app);

testCases(rig);
testMoreCases(rig);
