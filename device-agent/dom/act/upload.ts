import type { FileData } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import { symbolField } from "../read/emulated.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { Reached } from "./actionability.ts";
import { click } from "./click.ts";
import { closest, findAll, hasLayout, inputType, isNativelyDisabled, type View, viewOf } from "./elements.ts";
import { fireValue, withinFrames } from "./events.ts";
import { dragEvent } from "./drag-and-drop.ts";
import { ActionRefused, type Acting } from "./actor-state.ts";
import { createTransfer } from "./transfer.ts";

function fileOf(view: View, { name, type, base64 }: FileData): File {
  const text = view.atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new view.File([bytes], name, { type });
}

function check(input: HTMLInputElement, count: number): void {
  if (isNativelyDisabled(input)) throw new ActionRefused(`${describeTag(input)} is disabled`, "elementDisabled");
  if (count > 1 && !input.multiple) throw new ActionRefused(`${describeTag(input)} takes one file, not ${count}`);
}

/** jsdom has no way to make a `FileList`, so the one behind the input is filled: forms then see it too. */
function fillInJsdom(input: HTMLInputElement, files: File[]): void {
  const list = symbolField(input.files ?? {}, "impl") as unknown[] | undefined;
  if (!list) throw new ActionRefused("this DOM has no way to put files into an input");
  list.length = 0;
  for (const file of files) list.push(symbolField(file, "impl"));
}

async function give(input: HTMLInputElement, files: File[]): Promise<void> {
  const view = viewOf(input);
  if (view.DataTransfer) {
    const transfer = new view.DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
  } else fillInJsdom(input, files);
  await fireValue(input);
}

/** Clicks, and catches the file chooser that this opens, also for an input that is in no document. */
async function openChooser(acting: Acting, reached: Reached): Promise<HTMLInputElement | undefined> {
  const view = viewOf(reached.aim.target);
  const hooks = new Hooks();
  let chooser: HTMLInputElement | undefined;
  const hear = (event: Event): void => {
    const target = event.composedPath()[0] as HTMLInputElement;
    if (inputType(target) !== "file") return;
    chooser = target;
    event.preventDefault();
  };
  const watch = (proceed: () => unknown, self: EventTarget): never => {
    if (inputType(self as Element) === "file") hooks.listen(self, "click", hear);
    return proceed() as never;
  };
  hooks.listen(view, "click", hear);
  hooks.method(view.HTMLElement.prototype, "click", watch);
  hooks.method(view.HTMLInputElement.prototype, "dispatchEvent", watch);
  hooks.method(view.HTMLInputElement.prototype, "showPicker", (proceed, self) => {
    if (self.type === "file") chooser = self;
    else proceed();
  });
  try {
    await click(acting, reached);
    await withinFrames(acting.state.window, 6, () => !!chooser);
    return chooser;
  } finally {
    hooks.undo();
  }
}

/** Drags the files over the element, drops them if it will have them, and says whether it would. */
async function drop({ aim }: Reached, files: File[]): Promise<boolean> {
  const data = createTransfer(aim.target, files);
  // A file made by script has no entry, and libraries that look for folders would drop it.
  const items = files.map((file) => {
    const entry = {
      isFile: true,
      isDirectory: false,
      name: file.name,
      fullPath: `/${file.name}`,
      file: (use: (file: File) => void) => use(file),
    };
    return { kind: "file", type: file.type, getAsFile: () => file, webkitGetAsEntry: () => entry };
  });
  Object.defineProperty(data, "items", { value: items });
  data.effectAllowed = "all";
  data.dropEffect = "copy";
  dragEvent("dragenter", aim, data);
  await clock.yieldTask();
  const { document } = viewOf(aim.target);
  const target =
    aim.target.isConnected || !hasLayout(viewOf(aim.target)) ? aim.target : document.elementFromPoint(aim.x, aim.y);
  const at = { ...aim, target: target ?? aim.target };
  const accepted = !dragEvent("dragover", at, data) && (data.dropEffect as string) !== "none";
  dragEvent(accepted ? "drop" : "dragleave", at, data);
  return accepted;
}

export function prepareUpload(
  acting: Acting,
  reached: Reached,
  given: readonly FileData[] | undefined,
): () => Promise<void> {
  if (!given) throw new ActionRefused("this device can't read files to upload");
  const { element } = reached;
  const files = given.map((file) => fileOf(viewOf(element), file));
  const labelled = (closest(element, "label") as HTMLLabelElement | undefined)?.control;
  const inside = findAll<HTMLInputElement>(labelled ?? element, (at) => inputType(at) === "file");
  const input = inside.length === 1 ? inside[0] : undefined;
  if (input) {
    check(input, files.length);
    return () => give(input, files);
  }
  return async () => {
    const clickable = closest(element, "button,a,input,[role=button],[role=menuitem]");
    if (!clickable && (await drop(reached, files))) return;
    const chooser = await openChooser(acting, reached);
    if (chooser) {
      check(chooser, files.length);
      await give(chooser, files);
    } else if (!clickable || !(await drop(reached, files))) {
      throw new ActionRefused(`${describeTag(element)} opens no file chooser and takes no dropped files`);
    }
  };
}
