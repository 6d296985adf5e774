import { testTrials } from "./trials.ts";

testTrials("verdicts");
