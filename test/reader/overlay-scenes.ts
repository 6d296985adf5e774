import { same } from "./scene.ts";

const app = `<div id=app><h2>Inbox</h2><button>Open</button><i aria-hidden=true>icon</i></div>`;
const page = ["generic #app", '  heading "Inbox" level:2', '  button "Open"'];
const dialog = `<div class=portal><div role=dialog aria-label=Edit><button>Save</button></div></div>`;
const inDialog = ['dialog "Edit"', '  button "Save"'];
const hide = (element) => element.setAttribute("aria-hidden", "true");
const show = (element) => element.removeAttribute("aria-hidden");

export const overlayScenes = {
  "a page hidden a task before its dialog, and shown a task after, is never removed": {
    html: app,
    run({ $, add, flush, sees, state, nodes }) {
      hide($("#app"));
      same(flush(), { overlay: { layers: [], exposed: [] } });
      add("body", dialog);
      sees(...inDialog);
      same(
        state.overlay.layers.map((id) => nodes.get(id).label),
        ["Edit"],
      );
      $(".portal").remove();
      same(flush().remove.length, 2);
      show($("#app"));
      same(flush(), { overlay: null });
      sees(...page);
    },
  },
  "a dialog that mounts first becomes a layer when the page is hidden, and the page is still updated": {
    html: app,
    run({ $, add, flush, sees, outline }) {
      add("body", dialog);
      same(flush().overlay, undefined);
      $("#app").setAttribute("inert", "");
      same(Object.keys(flush()), ["overlay"]);
      $("h2").textContent = "Archive";
      sees(...inDialog);
      same(outline()[1], '  heading "Archive" level:2');
    },
  },
  "a page that is hidden with no dialog is removed once the app is quiet": {
    html: app,
    run({ $, flush, settle }) {
      hide($("#app"));
      flush();
      const { remove, overlay } = settle();
      same([remove.length, overlay], [3, null]);
    },
  },
  "a drawer that turns inert is removed at once, beside a list that was there before": {
    html: `${app}<ul role=listbox><li role=option>a</li></ul><aside><button>Apply</button></aside>`,
    run({ $, flush }) {
      $("aside").setAttribute("inert", "");
      const { remove, overlay } = flush();
      same([remove.length, overlay], [2, undefined]);
    },
  },
  "siblings hidden deep in the app spare its live region": {
    html: `<div id=app><h2>Inbox</h2><section><p>Row</p><div aria-live=polite></div></section></div>`,
    run({ $, add, flush, sees, heard }) {
      add("body", "<div role=menu><div role=menuitem>Cut</div></div>");
      for (const each of ["h2", "p"]) hide($(each));
      same(flush().remove, undefined);
      $("[aria-live]").textContent = "Copied";
      sees('text "Copied"', "menu", '  menuitem "Cut" [menuItem]');
      same(heard(), ["Copied"]);
    },
  },
  "a list opened from a dialog is a second layer": {
    html: app,
    run({ $, add, flush, sees, state }) {
      add("body", dialog);
      hide($("#app"));
      flush();
      add("body", "<ul role=listbox><li role=option>Red</li></ul>");
      hide($(".portal"));
      sees("listbox", '  option "Red"');
      same(state.overlay.layers.length, 2);
      $("ul").remove();
      show($(".portal"));
      sees(...inDialog);
    },
  },
  "what hides itself inside a dialog is really removed": {
    html: app,
    run({ $, add, flush }) {
      add("body", dialog);
      add("[role=dialog]", "<p>Step 1</p>");
      hide($("#app"));
      flush();
      hide($("p"));
      same(flush().remove.length, 1);
    },
  },
  "a dialog that was open before we came obscures the page": {
    html: app.replace("id=app", "id=app aria-hidden=true") + dialog,
    tree: inDialog,
    run({ $, flush }) {
      $(".portal").remove();
      show($("#app"));
      same(flush().put, undefined);
    },
  },
  "aria-modal leaves its popups, later portals and live regions exposed": {
    html: `${app}<div role=status></div><div><ul id=list role=listbox hidden><li role=option>Zoë</li></ul></div><div role=tooltip>Old</div>`,
    run({ $, add, flush, sees }) {
      add("body", `<div role=dialog aria-modal=true><input role=combobox aria-controls=list></div>`);
      flush();
      $("#list").hidden = false;
      $("input").setAttribute("aria-expanded", "true");
      add("body", "<div><p>Picker</p></div>");
      sees(
        "status",
        "listbox #list",
        '  option "Zoë"',
        "dialog",
        "  combobox [expanded,popupButton]",
        'paragraph "Picker"',
      );
    },
  },
  "aria-modal leaves what floats up later exposed, wherever its holder is": {
    html: `<p id=early hidden style="position:fixed">Calendar</p><p id=flow hidden>Behind</p>
      <div role=dialog aria-modal=true>Edit</div><div class=portals></div>`,
    run({ $, sees, add }) {
      $("#early").hidden = $("#flow").hidden = false;
      add(".portals", `<p style="position:absolute">Menu</p>`);
      sees('paragraph "Calendar" #early', "dialog", '  text "Edit"', 'paragraph "Menu"');
    },
  },
  "showModal lifts a dialog out of an inert page": {
    browser: true,
    html: "<main><h1>Home</h1><dialog>Sure?</dialog></main>",
    run({ $, sees }) {
      $("main").inert = true;
      $("dialog").showModal();
      sees("dialog", '  text "Sure?"');
    },
  },
  "showModal leaves only the dialog": {
    browser: true,
    html: `${app}<div role=status>Idle</div><dialog><button>Done</button></dialog>`,
    run({ $, sees, state }) {
      $("dialog").showModal();
      sees("dialog", '  button "Done"');
      $("dialog").close();
      $("dialog").show();
      sees(...page, 'status = "Idle"', '  text "Idle"', "dialog", '  button "Done"');
      same(state.overlay, null);
    },
  },
};
