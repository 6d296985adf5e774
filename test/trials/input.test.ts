import { testTrials } from "./trials.ts";

testTrials("input", {
  needPlaywright: ["is-trusted-click", "focus-visible-after-click", "click-row-then-hover-action", "hover-row-actions"],
});
