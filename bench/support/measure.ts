export function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)] ?? NaN;
}

export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of `runs` calls, after `warmUp` more that aren't counted. Each call is given its number, from 1. */
export async function medianTime(runs: number, work: (run: number) => unknown, warmUp = 3): Promise<number> {
  const times: number[] = [];
  for (let run = 1; run <= warmUp + runs; run++) times.push(await time(() => work(run)));
  return median(times.slice(warmUp));
}

export const ms = (value: number): string => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

export const ratio = (theirs: number, ours: number): string => `${(theirs / ours).toFixed(1)}x`;

/** Prints a Markdown table, ready for the docs. */
export function table(title: string, head: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  const widths = head.map((name, column) => Math.max(name.length, ...rows.map((row) => String(row[column]).length)));
  const line = (cells: readonly (string | number)[]): string =>
    `| ${cells.map((cell, column) => String(cell).padEnd(widths[column] ?? 0)).join(" | ")} |`;
  console.log(
    [`\n${title}\n`, line(head), line(widths.map((width) => "-".repeat(width))), ...rows.map(line)].join("\n"),
  );
}
