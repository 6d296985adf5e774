// Walks vitest's tasks. Their shape is the same in vitest 2 to 5, unlike the classes that reporters are given.
import type { RunnerTask } from "vitest";
import { numbered } from "../receipt-path.ts";

/** A task and all the tasks inside it. */
export function allTasks(task: RunnerTask): RunnerTask[] {
  return [task, ...("tasks" in task ? task.tasks.flatMap(allTasks) : [])];
}

/** The `describe` blocks around a task, outermost first, and then the task. */
export function pathOf(task: RunnerTask): RunnerTask[] {
  return [...(task.suite ? pathOf(task.suite) : []), task];
}

/** The titles that name a test's receipt files. A title that an earlier sibling has too is numbered. */
export function receiptTitles(test: RunnerTask): string[] {
  return pathOf(test).map((task) => {
    const namesakes = (task.suite ?? task.file).tasks.filter(
      ({ name, type }) => name === task.name && type === task.type,
    );
    return numbered(task.name, namesakes.indexOf(task));
  });
}
