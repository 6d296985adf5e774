import { same } from "./scene.ts";

/** A scene of changes, each followed by what it must announce. */
function speaks(html, ...turns) {
  return {
    html,
    run(tools) {
      for (const [change, ...want] of turns) {
        change(tools);
        tools.settle();
        same(tools.heard(), want);
      }
    },
  };
}

const write =
  (selector, html) =>
  ({ $ }) =>
    ($(selector).innerHTML = html);
const append =
  (selector, html) =>
  ({ add }) =>
    add(selector, html);
const set =
  (selector, name, value) =>
  ({ $ }) =>
    $(selector).setAttribute(name, value);

export const speechScenes = {
  "a region speaks even where it is part of a control's name": speaks(
    "<label><input>Name <b role=alert></b></label><input type=range aria-labelledby=n><i id=n aria-live=polite>1</i>",
    [write("b", "Too short"), "! Too short"],
    [write("i", "2"), "2"],
  ),
  "a status says all of itself, and only when it changes": speaks(
    "<p role=status><b>5</b> listed</p>",
    [write("b", "4"), "4 listed"],
    [write("p", "<b>4</b> listed")],
    [write("p", "")],
    [write("p", "4 listed"), "4 listed"],
  ),
  "a log says only what was added, also the same line again": speaks(
    "<div aria-live=polite id=log><div>Hi</div></div>",
    [append("#log", "<div>Hi</div>"), "Hi"],
    [append("#log", "<p>One</p><div>Two <button>Undo</button></div>"), "One Two"],
    [({ $ }) => $("p").remove()],
  ),
  "a polite region that arrives full is silent, unless it is inside another": speaks(
    "<main></main><section aria-live=polite></section>",
    [write("main", "<div role=status>Missed</div>")],
    [write("section", "<div role=status>Heard</div>"), "Heard"],
  ),
  "an alert speaks once when it arrives or is shown, without its buttons": speaks(
    "<main></main><p role=alert hidden>Late</p>",
    [write("main", "<div role=alert><div aria-live=polite>Fed</div><button>Close</button></div>"), "! Fed"],
    [({ $ }) => ($("p").hidden = false), "! Late"],
    [set("main", "id", "rebuilt")],
  ),
  "a busy region waits": speaks(
    "<div role=status aria-busy=true></div>",
    [write("div", "1")],
    [write("div", "2")],
    [set("div", "aria-busy", "false"), "2"],
  ),
  "aria-relevant and aria-live=off are honoured": speaks(
    `<ul aria-live=polite aria-relevant=removals><li>Ada</li></ul><div aria-live=polite><p aria-live=off></p></div>`,
    [append("ul", "<li>Bo</li>")],
    [({ $ }) => $("li").remove(), "Ada"],
    [write("p", "tick")],
  ),
  "behind an overlay a status is lost and an alert waits": speaks(
    "<main><h2>Page</h2><p role=status></p><p role=alert>Old</p></main>",
    [(tools) => (append("body", "<div role=dialog>Edit</div>")(tools), set("main", "aria-hidden", "true")(tools))],
    [write("[role=status]", "Saved")],
    [append("main", "<div role=alert>Created</div>")],
    [({ $ }) => ($("[role=dialog]").remove(), $("main").removeAttribute("aria-hidden")), "! Created"],
  ),
  ariaNotify: {
    browser: true,
    ...speaks(
      "<button>Go</button>",
      [({ $ }) => $("button").ariaNotify("Sent", { priority: "high" }), "! Sent"],
      [({ document }) => document.ariaNotify("Done"), "Done"],
    ),
  },
};
