// The trees that replies add unasked: after `connect`, and after a step that leads to a new screen.
import type { Device } from "../../runtime/device.ts";
import { outline, summaryOf } from "../../run/interface/outline.ts";

/** The most characters of a tree that a reply adds unasked. */
const MAX_LENGTH = 10_000;
const AS_BEFORE = "(as before)";

const depthOf = (line: string): number => line.length - line.trimStart().length;

/** A line of an outline, together with the lines inside it. */
interface Block {
  readonly head: string;
  readonly end: number;
  readonly content: string;
}

/** The blocks that can be referred to: those that hold something, and whose first line no other line repeats. */
function blocksOf(lines: readonly string[]): Map<number, Block> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + 1);
  const blocks = new Map<number, Block>();
  lines.forEach((line, start) => {
    const depth = depthOf(line);
    let end = start + 1;
    while (depthOf(lines[end] ?? "") > depth) end++;
    const content = lines.slice(start + 1, end).map((inner) => inner.slice(depth));
    if (content.length > 1 && counts.get(line.trim()) === 1)
      blocks.set(start, { head: line.trim(), end, content: content.join("\n") });
  });
  return blocks;
}

/** Remembers what a caller was shown of one app, so that the menus and sidebars of each new screen aren't sent again. */
export class TreeMemory {
  /** The latest content that was shown under each first line. */
  readonly #shown = new Map<string, string>();
  #hasShownLegend = false;

  /** The device's interface as text. A container that is exactly as it was last shown takes one line. */
  describe(device: Device): { readonly text: string; readonly whole: string } {
    const lines = outline(summaryOf(device), " ", !this.#hasShownLegend).split("\n");
    const blocks = blocksOf(lines);

    const shown: string[] = [];
    let index = 0;
    for (let length = 0; index < lines.length && length < MAX_LENGTH;) {
      const block = blocks.get(index);
      const isKnown = block !== undefined && this.#shown.get(block.head) === block.content;
      const line = isKnown ? `${lines[index]} ${AS_BEFORE}` : (lines[index] ?? "");
      shown.push(line);
      length += line.length + 1;
      index = isKnown ? block.end : index + 1;
    }
    if (index < lines.length) shown.push(`… ${lines.length - index} more lines, which get_interface has.`);
    return { text: shown.join("\n"), whole: lines.slice(0, index).join("\n") };
  }

  /** Records a tree that the caller was shown, with nothing abbreviated. */
  remember(whole: string): void {
    this.#hasShownLegend = true;
    for (const { head, content } of blocksOf(whole.split("\n")).values()) this.#shown.set(head, content);
  }
}
