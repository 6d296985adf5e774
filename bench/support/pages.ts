// Generated pages. Each has a button "Add" that raises the number in the text "Count 0".

const repeat = (count: number, item: (index: number) => string): string =>
  Array.from({ length: Math.max(1, Math.round(count)) }, (_, index) => item(index)).join("");

const list = (size: number): string =>
  `<ul>${repeat(size / 4, (i) => `<li class="row c${i % 500}"><a href="#${i}">Item ${i}</a> <span>in stock</span> <button>Pick ${i}</button></li>`)}</ul>`;

/** The body of each kind of page, for about `size` elements. */
export const shapes = {
  list,
  deep: (size: number): string =>
    repeat(
      size / 40,
      (i) =>
        `${repeat(19, (depth) => `<div><span>Level ${i}.${depth}</span>`)}<section><button>Open ${i}</button></section>${"</div>".repeat(19)}`,
    ),
  table: (size: number): string =>
    `<table><tr><th>Name</th><th>Town</th><th>Total</th><th>Action</th></tr>${repeat(size / 6, (i) => `<tr><td>Name ${i}</td><td>Town ${i % 50}</td><td>${i * 3}</td><td><button>Edit</button></td></tr>`)}</table>`,
  form: (size: number): string =>
    `<form>${repeat(size / 4, (i) => `<div><label for="f${i}">Field ${i}</label><input id="f${i}" type="${i % 3 ? "text" : "checkbox"}" aria-describedby="h${i}"><small id="h${i}">Help ${i}</small></div>`)}</form>`,
  styled: (size: number): string =>
    `<style>${repeat(500, (i) => `.c${i} > a { color: #${(i % 900) + 100} } .c${i}:hover .tip${i} { display: block } .tip${i} { display: none } .c${i} button:focus { outline-width: 2px } @media (min-width: ${i * 8}px) { .c${i} span { margin: 1px } } .icon${i}::before { content: "*" }`)}</style>${list(size)}`,
};

export type Shape = keyof typeof shapes;

/** `onClick` is the body of the button's handler, in which `show()` raises the count. */
export function pageOf(body: string, onClick = "show()"): string {
  return `<!doctype html><html lang="en"><title>Bench</title><h1>Bench</h1>
<button id="add">Add</button><p id="count">Count 0</p>${body}
<script>
let clicks = 0;
const show = () => { document.getElementById("count").textContent = "Count " + ++clicks; };
document.getElementById("add").addEventListener("click", () => { ${onClick} });
</script>`;
}
