// A small native app for the stand-in servers to serve. A view's `type` is XCTest's name for it.
import { PNG } from "pngjs";
import { products, subtotalOf, totalOf } from "../../../examples/shop/products.ts";

export const SCREEN = { x: 0, y: 0, width: 400, height: 800 };
const ROW = 40;

export const button = (label, press?, more = {}) => ({ type: "Button", label, id: `button.${label}`, press, ...more });
export const text = (label, more = {}) => ({ type: "StaticText", label, ...more });
export const field = (label, more = {}) => ({ type: "TextField", label, id: `field.${label}`, ...more });
export const all = (views) => views.flatMap((view) => [view, ...all(view.children ?? [])]);
export const inside = (rect, { x, y }) =>
  x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
export const centre = ({ rect }) => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });

export class App {
  title = "Home";
  /** Views of a modal, whose first is its name. */
  alert;
  /** What is in each field, by its label. */
  typed = {};
  focus;
  offset = 0;
  /** All input that reached the app. */
  log = [];
  spoken = [];
  running = true;

  constructor(public render = (_app) => []) {}

  /** Lays the views out in a column. A table is 400 high, and has only the rows that show. */
  screen() {
    let y = 2 * ROW;
    const place = (view) => {
      const top = y;
      let { children } = view;
      if (view.type === "Table") {
        y -= this.offset;
        children = children.map(place).filter(({ rect }) => view.eager || (rect.y + ROW > top && rect.y <= top + 400));
        this.furthest = Math.max(0, view.children.length * ROW - 400);
        y = top + 400;
      } else if (view.type === "Cell") {
        children = children.map((child, index) => ({ ...child, rect: { x: index * 200, y, width: 200, height: ROW } }));
        y += ROW;
      } else if (children) children = children.map(place);
      else y += ROW;
      const own = view.type.endsWith("Field") ? (this.typed[view.label] ?? "") : view.value;
      const value = view.type === "SecureTextField" ? "•".repeat(own.length) : own;
      const rect = { x: 0, y: top, width: 400, height: y - top };
      return { ...view, value, children, rect };
    };
    const views = this.render(this).filter(Boolean).map(place);
    const modal = this.alert && place({ type: "Alert", label: this.alert[0].label, children: this.alert });
    return { views, modal, reachable: all(modal ? [modal] : views) };
  }

  scroll(by) {
    this.log.push("scroll");
    this.offset = Math.max(0, Math.min(this.furthest ?? 0, this.offset + by));
  }

  press(view) {
    this.log.push(`press ${view.label}`);
    if (view.type.endsWith("Field")) this.focus = view.id;
    if (!view.disabled) view.press?.();
  }

  pressAt(point) {
    const view = this.screen().reachable.findLast(({ rect }) => inside(rect, point));
    if (view) this.press(view);
  }

  type(label, keys, replace = false) {
    this.log.push(`type ${label}`);
    const start = replace ? "" : (this.typed[label] ?? "");
    this.typed[label] = [...keys].reduce((value, key) => (key === "\b" ? value.slice(0, -1) : value + key), start);
  }

  get presses() {
    return this.log.filter((entry) => entry.startsWith("press"));
  }
}

export function shop() {
  const cart = [];
  const add = (product) => {
    cart.push(product);
    app.spoken.push(`${product.name} added to cart`);
  };
  const pay = () => setTimeout(() => (app.title = "Payment Complete"), 120);
  const app = new App(({ title, typed }) => {
    if (title === "Payment Complete") return [text(`Total ${totalOf(cart)}`), button("Keep Shopping")];
    const found = products.filter(({ name }) =>
      name.toLowerCase().includes((typed["Search Items"] ?? "").toLowerCase()),
    );
    return [
      field("Search Items", { type: "SearchField" }),
      ...found.map((product) => button(product.name, () => add(product))),
      text("subtotal", { value: subtotalOf(cart) }),
      button("Pay", pay, { disabled: cart.length === 0 }),
    ];
  });
  app.title = "Corner Shop";
  return app;
}

/** A white screen at twice the size of its points. */
export function screenshot() {
  const image = new PNG({ width: SCREEN.width * 2, height: SCREEN.height * 2 });
  image.data.fill(255);
  return PNG.sync.write(image, { filterType: 0 }).toString("base64");
}

/** Listens on loopback. `faults` collects what a real server would have punished. */
export async function serve(server, host, address, more = {}) {
  const sockets = new Set();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => {});
  });
  await new Promise((resolve) => server.listen(0, host, resolve));
  const { port } = server.address();
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return Object.assign(more, { port, address: address(port), stop });
}
