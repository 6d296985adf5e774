import type { MatcherState, RunnerTask, RunnerTestCase } from "vitest";
import type { ReceiptStore } from "../receipt-file.ts";
import { numbered } from "../receipt-path.ts";

export type State = MatcherState & { readonly task?: Readonly<RunnerTestCase> };

/** Reads a file by its absolute path. */
export type Read = (file: string, state: State) => ReturnType<ReceiptStore["read"]>;

function titlesOf(task: RunnerTask): string[] {
  const place = (task.suite ?? task.file).tasks
    .filter(({ name, type }) => name === task.name && type === task.type)
    .indexOf(task);
  return [...(task.suite ? titlesOf(task.suite) : []), numbered(task.name, place)];
}

/** Receipt files are file snapshots to vitest, which decides when to write them and counts them in its summary. */
export function storeOf(state: State, read: Read): ReceiptStore {
  const { task, snapshotState } = state;
  if (!task) throw new Error("toMatchReceipt() can only be used inside a test.");
  const titles = titlesOf(task);
  const resolve = (path: string): string => task.file.filepath.replace(/[^\\/]*$/, () => path);
  return {
    test: { file: task.file.filepath, titles },
    updateCommand: "vitest --update",
    read: (path) => read(resolve(path), state),
    offer(path, text, kept) {
      const { pass } = snapshotState.match({
        testId: task.id,
        testName: [...titles, "receipt"].join(" > "),
        received: text,
        isInline: false,
        rawSnapshot: { file: resolve(path), content: kept },
      });
      return { pass, written: pass && kept !== text };
    },
  };
}
