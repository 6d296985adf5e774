import { testTrials } from "./trials.ts";

testTrials("time", { needPlaywright: ["sign-in-popup"] });
