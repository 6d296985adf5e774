import { hasLayout, viewOf } from "./elements.ts";

/** An array that also has `item`, to stand in for a `FileList` or a `TouchList`. */
export function listOf<Item>(items: Item[]): Item[] {
  return Object.defineProperty([...items], "item", { value: (index: number) => items[index] ?? null });
}

/** The data of a paste or a drop. */
export function createTransfer(near: Element, files: File[] = []): DataTransfer {
  const view = viewOf(near);
  if (hasLayout(view)) {
    const transfer = new view.DataTransfer();
    for (const file of files) transfer.items.add(file);
    // A transfer made by script ignores writes to these.
    const effect = (value: string): PropertyDescriptor => ({ value, writable: true });
    return Object.defineProperties(transfer, { effectAllowed: effect("uninitialized"), dropEffect: effect("none") });
  }
  const data = new Map<string, string>();
  const typeOf = (format: string): string => format.toLowerCase().replace(/^text$/, "text/plain");
  const transfer = {
    effectAllowed: "uninitialized",
    dropEffect: "none",
    files: listOf(files),
    items: [],
    get types() {
      return [...data.keys(), ...(files.length > 0 ? ["Files"] : [])];
    },
    getData: (format: string) => data.get(typeOf(format)) ?? "",
    setData: (format: string, text: unknown) => void data.set(typeOf(format), String(text)),
    clearData: (format?: string) => (format ? void data.delete(typeOf(format)) : data.clear()),
    setDragImage() {},
  };
  return transfer as unknown as DataTransfer;
}
