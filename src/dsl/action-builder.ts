import type * as IR from "../plan/model.ts";
import { noMore } from "./given.ts";
import { currentSite } from "./scope.ts";
import { Action } from "./steps.ts";
import { JOIN_CHECKS } from "./targets.ts";

const USE_EXPECT = "An outcome and its timeout belong to .expect(...).";

/** Makes the builder of an action. `arity` is the most arguments that it takes. */
export function action<Args extends unknown[]>(
  name: string,
  arity: number,
  toCommand: (...args: Args) => IR.Command,
): (...args: Args) => Action {
  return function builder(...args) {
    noMore(name, args.slice(arity), arity > 0 ? `${USE_EXPECT} ${JOIN_CHECKS}` : USE_EXPECT);
    return new Action(toCommand(...args), currentSite(builder));
  };
}
