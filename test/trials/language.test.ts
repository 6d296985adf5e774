import { testTrials } from "./trials.ts";

testTrials("language", { needPlaywright: ["download-then-go-on"] });
