import type * as IR from "../plan/model.ts";
import { isOptions, refuseExtra } from "./arguments.ts";
import { currentSite } from "./scope.ts";
import { Action } from "./steps.ts";
import { JOIN_CHECKS, type Target, toTarget } from "./targets.ts";

const USE_EXPECT = "An outcome and its timeout belong to .expect(...).";

/** Makes the builder of an action. `arity` is the most arguments that it takes. */
export function action<Args extends unknown[]>(
  name: string,
  arity: number,
  toCommand: (...args: Args) => IR.Command,
): (...args: Args) => Action {
  return function builder(...args) {
    refuseExtra(name, args.slice(arity), arity > 0 ? `${USE_EXPECT} ${JOIN_CHECKS}` : USE_EXPECT);
    return new Action(toCommand(...args), currentSite(builder));
  };
}

export interface PointerAction<Options> {
  (target: Target, options?: Options): Action;
  /** This signature lets `targets.map(activate)` compile. */
  (target: Target): Action;
}

/** Makes the builder of an action that takes a target and the pointer's options. */
export function pointerAction<Options>(
  name: string,
  toCommand: (target: IR.Target, options: Options | undefined) => IR.Command,
): PointerAction<Options> {
  return function builder(target: Target, ...rest: [options?: Options]) {
    const options = isOptions(rest[0]) ? rest[0] : undefined;
    const extra = options || rest[0] === undefined ? rest.slice(1) : rest;
    refuseExtra(name, extra, `${USE_EXPECT} ${JOIN_CHECKS}`);
    return new Action(toCommand(toTarget(target, name), options), currentSite(builder));
  };
}
