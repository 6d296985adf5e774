import { fileURLToPath } from "node:url";
import { briefly, says, type Scene } from "./scene.ts";

const file = JSON.stringify(fileURLToPath(new URL("note.txt", import.meta.url)));
const upload = (files = file) => `upload(${files}, { into: label("Attach") })`;
const tell = `<script>window.tell = (files) => say([...files].map((f) => f.name + " " + f.type + " " + f.size).join())</script>`;
const told = "note.txt text/plain 6";

export const uploadScenes: Scene[] = [
  ...Object.entries({
    "an input": `<input type="file" aria-label="Attach" onchange="tell(this.files)">`,
    "the label of a hidden input": `<label for="f">Attach</label><input id="f" type="file" hidden onchange="tell(this.files)">`,
    "a button with a hidden input": `<button onclick="$('f').click()">Attach</button><input id="f" type="file" hidden onchange="tell(this.files)">`,
    "a button that makes its input": `<button id="b">Attach</button><script>$("b").onclick = () => {
      const input = Object.assign(document.createElement("input"), { type: "file", onchange: () => tell(input.files) });
      input.click();
    }</script>`,
    "a drop zone": `<section id="z" aria-label="Attach">Drop here</section><script>
      $("z").addEventListener("dragover", (event) => event.preventDefault());
      $("z").addEventListener("drop", (event) => { event.preventDefault(); event.dataTransfer.items[0].webkitGetAsEntry().file((file) => tell([file])); });</script>`,
  }).map(([name, page]) => ({ name: `upload into ${name}`, page: tell + page, steps: upload() + says(told) })),
  {
    name: "an input with multiple takes several files",
    page: `${tell}<input type="file" multiple aria-label="Attach" onchange="tell(this.files)">`,
    steps: upload(`[${file}, ${file}]`) + says(`${told},${told}`),
  },
  {
    name: "an input without multiple takes one",
    page: `<input type="file" aria-label="Attach" onchange="say('Wrong')">`,
    steps: upload(`[${file}, ${file}]`) + briefly,
    want: "unsupported",
    tells: "takes one file",
  },
  {
    name: "what takes no files refuses them",
    page: `<button>Attach</button>`,
    steps: upload() + briefly,
    want: "unsupported",
  },
];
