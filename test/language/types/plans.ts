// Compiled by types.test.ts, and never run. Each marked line must fail to compile.
import {
  activate,
  appeared,
  choose,
  contains,
  define,
  dismiss,
  drag,
  element,
  exists,
  forEach,
  heist,
  increment,
  label,
  missing,
  never,
  notification,
  param,
  role,
  screenChanged,
  secret,
  swipe,
  targetParam,
  traits,
  typeText,
  upload,
  step,
  setChecked,
  listed,
  hover,
  doubleClick,
  updated,
  value,
  waitFor,
  warn,
  when,
  within,
  type Plan,
} from "../../../src/dsl/index.ts";

const save = label("Save");
const close = define("close", () => dismiss());
const fill = define("Form.fill", param("text"), targetParam("field"), (text, field) => [
  typeText(text, { into: field, replace: true }).expect(updated(field, value(contains(text)))),
]);

export const plan: Plan = heist("main", param("who"), (who) => [
  fill(who, save).expect(screenChanged(), never(appeared(save), { for: 100 }), { timeout: 500 }),
  [fill(secret("a"), within(role("form"), save.ordinal(0))), [close()]],
  forEach(["a", who], (item) => typeText(item)),
  forEach(element(role("row"), traits("selected")), (row) => activate(row), { limit: 5 }),
  increment(save)
    .until(missing(save))
    .expect(notification({ priority: "polite" })),
  when(exists(save), warn("a")).when(missing(save), []).else(close()),
  waitFor(exists(save)).else(heist("inner", dismiss())),
  dismiss()
    .expect(...[save].map(exists))
    .expect(updated(save, { before: value("a"), after: [traits("busy")] })),
  drag(save, { to: save }),
  swipe({ x: 1, y: 2 }, "up"),
]);
heist([
  [save].map(activate),
  doubleClick(label(/^Save/), { holding: ["Shift"], at: { x: 0, y: 1 } }).expect(listed(save, ["a", /b/]), {
    settle: false,
  }),
  step("Save", async () => 1).expect(appeared(save)),
  upload([new File([], "a"), { name: "b", buffer: new Uint8Array(1) }, "c"], { into: save }),
  when(listed(save, []), drag(save, save, { holding: "Alt" })),
]);
heist([close()]);
heist("library", [], { definitions: [close, fill] });
define("unused", param("a"), param("b"), (a) => typeText(a));

// @ts-expect-error A string is not a target.
activate("Save");
// @ts-expect-error A target is not a predicate.
activate(save).expect(save);
// @ts-expect-error A predicate is not a target.
activate(exists(save));
// @ts-expect-error A predicate is not a step.
heist("a", [exists(save)]);
// @ts-expect-error A definition is not a step until it is called.
heist("a", [close]);
// @ts-expect-error Options alone expect nothing.
dismiss().expect({ timeout: 5 });
// @ts-expect-error An expectation and a waiver exclude each other.
dismiss().withoutExpectation("why").expect(exists(save));
// @ts-expect-error In either order.
dismiss().expect(exists(save)).withoutExpectation("why");
// @ts-expect-error Traits are a closed set.
traits("disabled");
// @ts-expect-error So are roles.
role("buton");
// @ts-expect-error A target with an ordinal is not a check.
element(save.ordinal(1), role("button"));
// @ts-expect-error when takes a state.
when(appeared(save), []);
// @ts-expect-error else comes last.
when(exists(save), []).else([]).when(exists(save), []);
// @ts-expect-error An argument is missing.
fill("a");
// @ts-expect-error The arguments are swapped.
fill(save, "a");
// @ts-expect-error It takes no arguments.
close("a");
// @ts-expect-error A text parameter is not a target.
define("a", param("text"), (text) => activate(text));
// @ts-expect-error A target parameter is not text.
define("a", targetParam("field"), (field) => typeText(field));
// @ts-expect-error The parameter was not declared.
define("a", (text) => typeText(text));
// @ts-expect-error A body returns its steps.
define("a", () => {});
// @ts-expect-error A pattern can't be typed.
typeText(contains("a"));
// @ts-expect-error choose needs its list.
choose("Large");
// @ts-expect-error Nor can a RegExp.
typeText(/a/);
// @ts-expect-error hover holds no keys.
hover(save, { holding: "Shift" });
// @ts-expect-error setChecked needs its state.
setChecked(save);
// @ts-expect-error step takes a function, and not a promise that has begun already.
step("Save", Promise.resolve());
