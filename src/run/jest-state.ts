// The one adapter of the private state of jest-circus, Jest's test runner. Jest has no public way to learn
// which test is running or that it has timed out. `npm run test:package` fails if an upgrade moves these fields.
import { firstLine } from "../protocol/errors.ts";

interface Block {
  readonly name: string;
  readonly parent?: Block;
  readonly children?: readonly Block[];
}

export interface JestTest extends Block {
  readonly concurrent?: boolean;
  /** Each is an error, or a pair of what was thrown and the place where the test was declared. */
  readonly errors: unknown[];
}

interface CircusState {
  readonly currentlyRunningTest?: JestTest | null;
}

/** Jest 29 doesn't register the symbol, so it is found by its description. */
const stateKey = Object.getOwnPropertySymbols(globalThis).find(
  ({ description }) => description === "JEST_STATE_SYMBOL",
);

/** The running test. There is none among concurrent tests, since Jest can't tell which of them is calling. */
export function currentJestTest(): JestTest | undefined {
  const test = stateKey && (Reflect.get(globalThis, stateKey) as CircusState | undefined)?.currentlyRunningTest;
  return test && !test.concurrent ? test : undefined;
}

/** The `describe` blocks around a test, and the test, each with its place among siblings of the same name. */
export function jestTitles(block: Block): [title: string, place: number][] {
  if (!block.parent) return [];
  const namesakes = block.parent.children?.filter(
    (other) => other.name === block.name && "children" in other === "children" in block,
  );
  return [...jestTitles(block.parent), [block.name, namesakes?.indexOf(block) ?? 0]];
}

/** Calls `listener` when the test times out, which is before its `afterEach` hooks. The result unsubscribes. */
export function onJestTimeout({ errors }: JestTest, listener: (reason: string) => void): () => void {
  let isListening = true;
  const push = errors.push.bind(errors);
  const value = (...added: unknown[]): number => {
    const length = push(...added);
    const [thrown] = added.flat();
    if (isListening && typeof thrown === "string" && thrown.startsWith("Exceeded timeout")) {
      listener(firstLine(thrown));
    }
    return length;
  };
  Object.defineProperty(errors, "push", { value, configurable: true });
  return () => void (isListening = false);
}

/** Which snapshots Jest was told to write: `all` under `--updateSnapshot`, `none` under `--ci`, and otherwise `new`. */
export function jestUpdateMode(snapshotState: object): "all" | "new" | "none" {
  return (snapshotState as { _updateSnapshot?: "all" | "new" | "none" })._updateSnapshot ?? "none";
}
