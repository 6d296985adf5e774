import { fingerprint } from "../reporters/fingerprint.ts";

const LONGEST_NAME = 80;

/** Titles as a name that any file system takes. If the name loses part of a title, a hash is added so that two tests can't share a file. */
function fileName(titles: readonly string[]): string {
  const words = titles.map((title) => title.normalize("NFC").match(/[\p{L}\p{N}]+/gu) ?? []);
  const full = words
    .map((list) => list.join("-"))
    .join("--")
    .toLowerCase();
  const bytes = new TextEncoder().encode(full).slice(0, LONGEST_NAME);
  const name = new TextDecoder().decode(bytes, { stream: true });
  const whole =
    name === full &&
    titles.every(
      (title, index) =>
        title !== "" &&
        title.slice(1) === words[index]?.join(" ").slice(1).toLowerCase() &&
        /^[\p{L}\p{N}]/u.test(title),
    ) &&
    !/^(con|prn|aux|nul|com\d|lpt\d)$/.test(name);
  return whole ? name : `${name}_${fingerprint(JSON.stringify(titles))}`;
}

export interface TestName {
  readonly file: string;
  readonly titles: readonly string[];
  /** Set where the runner keeps snapshots for each project apart. */
  readonly project?: string;
}

/** vitest allows one title twice, so a later namesake is numbered. `place` counts from 0. */
export function numbered(title: string, place: number): string {
  return place > 0 ? `${title} (${place + 1})` : title;
}

/** From the test file's folder. `call` counts a test's receipts from 1. */
export function receiptPath({ file, titles, project }: TestName, call: number): string {
  const name = `${fileName(titles)}${call > 1 ? `.${call}` : ""}.txt`;
  return ["__receipts__", file.split(/[\\/]/).at(-1), project && fileName([project]), name].filter(Boolean).join("/");
}
