// One small app for every runner. `mount` is self-contained, so Playwright can send it to a page.
export function mount({ quiet = false } = {}) {
  document.body.innerHTML = `
    <h1>Desk</h1>
    <button id="save">Save</button> <button id="drop">Drop draft</button> <button id="next">Next</button>
    <button id="order">Order</button> <button id="shout">Shout</button> <button id="rows">Load rows</button>
    <p id="draft">Draft</p>
    <label>Password <input type="password"></label> <button id="echo">Echo</button>
    <div role="status"></div><div id="out"></div>`;
  const one = (selector) => document.querySelector(selector);
  const say = (text) => (one("[role=status]").textContent = text);
  const add = (tag, text, id = "") =>
    one("#out").append(Object.assign(document.createElement(tag), { textContent: text, id }));
  const clicks = {
    save() {
      add("p", "Saved copy");
      if (!quiet) say("Saved");
    },
    drop: () => setTimeout(() => one("#draft").remove(), 30),
    next: () => (one("h1").textContent = "Archive"),
    order() {
      add("p", `Ticket ${Math.random()}`, "ticket");
      add("p", `Placed at ${Date.now()}`);
      say(one("#ticket").textContent);
    },
    shout() {
      add("p", "</script><script>window.pwned=1</script> ``` **bold** @octocat");
      add("p", "::error::owned ##[error]owned \u001b[31mred ]]>");
    },
    rows() {
      for (let row = 0; row < 1000; row++) add("p", `Row ${row}`);
    },
    echo: () => add("p", `You typed ${one("input").value}`),
  };
  for (const [id, click] of Object.entries(clicks)) one(`#${id}`).addEventListener("click", click);
}
