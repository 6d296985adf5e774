// One handler in each kit and example app, with a heist that proves its outcome, and the means to break it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/browser.ts";
import { buildPage } from "../support/kits.ts";

export interface Handler {
  file: string;
  /** The statement that brings the outcome about, as it stands in the file. */
  does: string;
  /** The same, on another row or with other data. */
  wrong: string;
  undoes: string;
  /** The steps that lead up to the action. */
  before: string;
  action: string;
  /** The name in the outcome, and that name with a slip in it. */
  name: string;
  misspelt: string;
  /** Ways to say the outcome.  */
  outcomes: ((target: string) => string)[];
}

const present = [(target) => `exists(${target})`, (target) => `appeared(${target})`];
const gone = [
  (target) => `missing(${target})`,
  (target) => `disappeared(${target})`,
  (target) => `count(${target}, 0)`,
];

export const handlers: Record<string, Handler> = {
  shop: {
    file: "examples/shop/shop.tsx",
    does: "setCart(cart.filter((each) => each !== product));",
    wrong: "setCart(cart.filter((each) => each === product));",
    undoes: "setCart(cart);",
    before: `activate(label("Milk")); activate(label("Bread"));`,
    action: `activate(label("Remove Bread"))`,
    name: "1 × Bread",
    misspelt: "1 × Braed",
    outcomes: gone,
  },
  radix: {
    file: "test/cases/kits/radix.jsx",
    does: `setFolder("Bin");`,
    wrong: `setFolder("Archive");`,
    undoes: "setFolder(folder);",
    before: `activate(label("Project actions")); activate(label("Delete"));`,
    action: `activate(label("Delete"))`,
    name: "Folder: Inbox",
    misspelt: "Folder: Inobx",
    outcomes: gone.map((outcome) => (target) => `${outcome(target)}, missing(label("Folder: Archive"))`),
  },
  mui: {
    file: "test/cases/kits/mui.jsx",
    does: "setInvoices([...invoices, invoice]);",
    wrong: `setInvoices([...invoices, invoice.replace("7", "70")]);`,
    undoes: "setInvoices(invoices);",
    before: `activate(label("New invoice")); typeText("7", { into: label("Amount") });`,
    action: `activate(label("Create"))`,
    name: "Walk-in: 7 EUR",
    misspelt: "Wlak-in: 7 EUR",
    outcomes: present,
  },
  shoelace: {
    file: "test/cases/kits/shoelace.js",
    does: '$("ul").append(Object.assign(document.createElement("li"), { textContent: `${name} in the ${room}` }));',
    wrong: '$("ul").append(Object.assign(document.createElement("li"), { textContent: `${name} in the Hull` }));',
    undoes: `$("ul").lastChild.remove();`,
    before: `activate(label("Add plant")); typeText("Ivy", { into: label("Name *") });`,
    action: `activate(label("Save"))`,
    name: "Ivy in the Hall",
    misspelt: "Ivy in teh Hall",
    outcomes: present,
  },
  virtual: {
    file: "test/cases/kits/tanstack-virtual.jsx",
    does: "setShipped([...shipped, opened.number])",
    wrong: "setShipped([...shipped, opened.number + 1])",
    undoes: "setShipped(shipped)",
    before: `activate(label("Order 3"));`,
    action: `activate(label("Ship"))`,
    name: "Order 3",
    misspelt: "Odrer 3",
    outcomes: gone,
  },
};

export const faults = ["throws", "does nothing", "acts on the wrong row", "rolls back", "ends in an error dialog"];
export const delays = ["at once", "in a microtask", "after a timer", "after a request"];
export const dialogs = ["native", "aria-modal", "aria-hidden"];

/** Runs in the page, in place of the handler's statement. The address says which fault to have. */
function breakable({ does, wrong, undoes }) {
  const { fault, delay, ms, dialog } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  const later = (work) => {
    if (delay === "at once") work();
    else if (delay === "in a microtask") void Promise.resolve().then(work);
    else if (delay === "after a timer") setTimeout(work, ms);
    else void fetch("/api").then(work);
  };
  const showError = () => {
    const box = document.createElement(dialog === "native" ? "dialog" : "div");
    box.innerHTML = "<h2>That didn't work</h2><button>OK</button>";
    box.ariaLabel = "Error";
    if (dialog === "aria-hidden") for (const part of document.body.children) part.ariaHidden = "true";
    document.body.append(box);
    if (box instanceof HTMLDialogElement) return box.showModal();
    Object.assign(box, { role: "alertdialog", ariaModal: dialog === "aria-modal" ? "true" : null });
    box.style.cssText = "position: fixed; inset: 0; z-index: 9999; background: white";
    box.querySelector("button").focus();
  };
  const crash = () => {
    throw new TypeError("The handler broke");
  };
  if (fault === undefined || fault === "throws" || fault === "rolls back") does();
  const rest = {
    throws: crash,
    "acts on the wrong row": wrong,
    "rolls back": undoes,
    "ends in an error dialog": showError,
  };
  if (rest[fault]) later(rest[fault]);
}

/** The app as one page, with its handler made breakable. */
export function buildBreakable({ file, does, wrong, undoes }: Handler): Promise<string> {
  const path = join(root, file);
  const source = readFileSync(path, "utf8");
  if (!source.includes(does)) throw new Error(`${file} no longer has ${does}`);
  const call = `breakable({ does() { ${does} }, wrong() { ${wrong} }, undoes() { ${undoes} } })${does.endsWith(";") ? ";" : ""}`;
  const contents = `${source.replace(does, () => call)}\n${breakable}`;
  return buildPage(path.replace("shop.tsx", "main.tsx"), "App", { [path]: contents });
}
