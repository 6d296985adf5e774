// What the language costs: a 500-step plan through each stage, one step, and refusals of input over a limit.
import {
  activate,
  appeared,
  element,
  heist,
  label,
  parseHeist,
  printHeist,
  role,
  typeText,
  updated,
  value,
  lintHeist,
  type Plan,
} from "button-heist";
import { medianTime, ms, ratio, table, time } from "./support/measure.ts";

function steps(count: number) {
  return Array.from({ length: count }, (_, index) =>
    index % 2 === 0
      ? activate(element(role("button"), label(`Row ${index}`))).expect(appeared(label(`Details ${index}`)))
      : typeText(`Note ${index}`, { into: label("Note") }).expect(updated(label("Note"), value(`Note ${index}`))),
  );
}

/** With no mode to lint in, this is admission alone. */
const admit = (input: Parameters<typeof lintHeist>[0]) => lintHeist(input, "none");

function refused(work: () => unknown): () => void {
  return () => {
    try {
      work();
    } catch (error) {
      if ((error as Error).name === "PlanError") return;
      throw error;
    }
    throw new Error("The input was not refused.");
  };
}

const plan = heist("long", steps(500));
const source = printHeist(plan);
const json = JSON.parse(JSON.stringify(plan)) as Plan;
const one = steps(1);

const doubling = Array.from({ length: 60 }, (_, n) => `const d${n + 1} = define("N.d${n + 1}", [d${n}(), d${n}()]);`);
const bomb = `const d0 = define("N.d0", [dismiss()]); ${doubling.join("\n")} d60();`;
const deep = JSON.parse(`{"version":3,"body":${"[".repeat(100_000)}${"]".repeat(100_000)}}`) as Plan;
const long = { ...json, body: Array.from({ length: 100_000 }, () => json.body[0]) } as Plan;
const manySteps = 'activate(label("a"));'.repeat(45_000);

const cases: [name: string, targetMs: number, runs: number, work: () => unknown][] = [
  ["build and admit 500 steps", 20, 40, () => heist("long", steps(500))],
  ["parse and admit 500 steps", 20, 40, () => parseHeist(source)],
  ["admit 500 steps of JSON", 20, 40, () => admit(json)],
  ["print 500 steps", 20, 40, () => printHeist(plan)],
  ["admit one step", 0.1, 5000, () => admit(one)],
  ["refuse 100,000 steps of JSON", 100, 5, refused(() => admit(long))],
  ["refuse JSON 100,000 deep", 100, 5, refused(() => admit(deep))],
  ["refuse 45,000 steps of source", 100, 5, refused(() => parseHeist(manySteps))],
  ["refuse source 100,000 deep", 100, 5, refused(() => parseHeist("[".repeat(100_000)))],
  ["refuse 2^60 calls", 100, 5, refused(() => parseHeist(bomb))],
];

const rows = [];
for (const [name, targetMs, runs, work] of cases) {
  const first = await time(work);
  const typical = await medianTime(runs, work);
  rows.push([name, ms(first), ms(typical), targetMs, ratio(targetMs, typical)]);
}

table("The language", ["Work", "First ms", "Median ms", "Target ms", "Target / median"], rows);
