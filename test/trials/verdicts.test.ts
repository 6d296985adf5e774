import { testTrials } from "./trials.ts";

// That case was written when `choose` could not pick a link, and a failure was the best that it could give.
testTrials("verdicts", { wants: { "choose-says-no-list-opened": "passed" } });
