import { testTrials } from "./trials.ts";

testTrials("receipts");
