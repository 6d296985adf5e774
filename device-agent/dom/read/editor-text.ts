import type { ElementBox } from "./box.ts";
import { flatChildren, isElement, isText } from "./flat-tree.ts";
import { transformText } from "./style.ts";

function keepsSpace({ node, tag }: ElementBox): boolean {
  const whiteSpace = node.ownerDocument.defaultView?.getComputedStyle(node).whiteSpace;
  return tag === "pre" || /^(pre|pre-wrap|break-spaces|preserve.*)$/.test(whiteSpace ?? "");
}

/**
 * The text of a rich editor with its line breaks and indentation: one line for each block or `<br>`.
 * `atom` gives the text of an element that is read as a whole, such as an image.
 */
export function editorText(
  editor: ElementBox,
  boxOf: (element: Element) => ElementBox | undefined,
  atom: (box: ElementBox) => string,
): string {
  const lines: string[] = [];
  let line = "";
  /** The line ends in white space that is dropped if nothing follows it. */
  let pendingSpace = false;
  const endLine = (): void => {
    lines.push(line);
    [line, pendingSpace] = ["", false];
  };
  const write = (text: string): void => {
    if (text) [line, pendingSpace] = [line + (pendingSpace ? " " : "") + text, false];
  };
  const preserving = new Map<ElementBox, boolean>();
  function addText(text: string, parent: ElementBox): void {
    // The style is asked for only when it would make a difference, since that is slow in jsdom.
    if (/[\t\n]|^ | $|  /.test(text) && !preserving.has(parent)) preserving.set(parent, keepsSpace(parent));
    const preserved = preserving.get(parent);
    text.split(preserved ? "\n" : /[\t\n\f\r ]+/).forEach((part, index) => {
      if (index > 0 && preserved) endLine();
      else if (index > 0) pendingSpace = line !== "";
      write(part);
    });
  }
  function visit(box: ElementBox): void {
    for (const child of flatChildren(box.node)) {
      if (isText(child) && box.style.visible) addText(transformText(child.data, box.style.transform), box);
      const inner = isElement(child) ? boxOf(child) : undefined;
      if (!inner || inner.hidden || inner.role === "listbox") continue;
      const isBlock = !/^(inline|contents|ruby)/.test(inner.style.display);
      if (inner.tag === "br" || (isBlock && line)) endLine();
      if (inner.tag === "br") continue;
      if (inner.hidesChildren || inner.role === "image") write(atom(inner).trim());
      else visit(inner);
      if (isBlock && line) endLine();
    }
  }
  visit(editor);
  if (line) endLine();
  // Editors type a no-break space where an ordinary one would collapse, and pad empty lines with zero-width characters.
  const text = lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "");
  return text.trim() ? text : "";
}
