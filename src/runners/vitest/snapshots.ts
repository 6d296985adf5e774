import type { ReceiptStore } from "../receipt-file.ts";
import { callingTest, type State } from "./attempts.ts";
import { receiptTitles } from "./tasks.ts";

/** Reads a file by its absolute path. */
export type Read = (file: string, state: State) => ReturnType<ReceiptStore["read"]>;

/** Receipt files are file snapshots to vitest, which decides when to write them and counts them in its summary. */
export function storeOf(state: State, read: Read): ReceiptStore {
  const { snapshotState } = state;
  const task = callingTest(state);
  if (!task) throw new Error("toMatchReceipt() can only be used inside a test.");
  const titles = receiptTitles(task);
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
