import { expect, test } from "vitest";
import { Hooks, unhooked } from "../../device-agent/core/hooks.ts";

class Box {
  stored = 0;
  add(a: number, b: number) {
    return a + b;
  }
  set value(value: number) {
    this.stored = value;
  }
}

test("hooks nest, look like their function, and come out in any order", () => {
  const members = Object.getOwnPropertyDescriptors(Box.prototype);
  const [inner, outer] = [new Hooks(), new Hooks()];
  inner.method(Box.prototype, "add", (proceed, _box, [a, b]) => proceed([a * 10, b]));
  outer.method(Box.prototype, "add", (proceed) => -proceed());
  outer.setter(Box.prototype, "value", (proceed, _box, [value]) => proceed([value + 1]));
  const box = Object.assign(new Box(), { value: 1 });
  expect([box.add(1, 2), box.stored, box.add.name, box.add.length]).toEqual([-12, 2, "add", 2]);
  expect(unhooked(box.add)).toBe(members.add.value);
  inner.undo();
  expect(box.add(1, 2)).toBe(-3);
  outer.undo();
  expect(Object.getOwnPropertyDescriptors(Box.prototype)).toEqual(members);
});

test("a hook that the app has wrapped goes quiet, and the app's wrapper stays", () => {
  const app = { now: () => 1 };
  const hooks = new Hooks();
  hooks.method(app, "now", () => 100);
  const ours = app.now;
  app.now = () => ours() + 1;
  hooks.undo();
  expect(app.now()).toBe(2);
});

test("an inherited method leaves no own property behind", () => {
  const box = new Box();
  const hooks = new Hooks();
  hooks.method(box, "add", () => 0);
  expect(box.add(1, 2)).toBe(0);
  hooks.undo();
  expect(Object.hasOwn(box, "add")).toBe(false);
});

test("a hooked constructor can be extended", () => {
  const scope = { Box };
  const made: Box[] = [];
  new Hooks().construct<[], Box, "Box">(scope, "Box", (proceed) => made[made.push(proceed()) - 1]);
  class Crate extends scope.Box {}
  const crate = new Crate();
  expect([crate instanceof Crate, crate instanceof Box, made[0] === crate]).toEqual([true, true, true]);
});
