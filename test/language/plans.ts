// Generates plans as JSON, straight from the format, so that they owe nothing to the builders.
import fc from "fast-check";
import { traitNames } from "../../src/protocol/traits.ts";

const { constant, constantFrom: pick, oneof } = fc;

const record = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const list = (item, minLength = 1, maxLength = 3) => fc.array(item, { minLength, maxLength });

/** Names that collide with each other, with the language, and with JavaScript and Swift. */
const name = pick("a", "b", "item", "label", "label2", "new", "open", "étape", "__proto__", "constructor");
const words = oneof(
  pick("Save", '"\\/\n', "\u202e\u0085", "${x}`"),
  fc.string({ unit: "binary", minLength: 1, maxLength: 4 }),
);
const nonBlank = words.map((text) => `x${text}`);
const seconds = oneof(
  pick(30, 0.5, 60, 1.1),
  fc.integer({ min: 1, max: 600_000 }).map((tenths) => tenths / 10_000),
);
const coordinate = fc.integer({ min: -5000, max: 5000 }).map((amount) => amount / 7);
const point = record({ x: coordinate, y: coordinate });
const holding = list(pick("Shift", "ControlOrMeta", "+", "Space"));
const at = record({ x: pick(0, 0.25), y: pick(1, 1e-7) });
const direction = pick("up", "down", "left", "right");
const trait = pick(...traitNames);
const action = oneof(pick("activate", "increment"), record({ custom: oneof(nonBlank, constant("activate")) }));
const refs = (names) => names.map((ref) => constant({ ref }));

const cache = new Map();

/** Generators for what is inside a step, given the refs in scope. */
function nodes({ texts, targets }) {
  const key = JSON.stringify([texts, targets]);
  if (cache.has(key)) return cache.get(key);
  const text = oneof(words, ...refs(texts));
  const match = oneof(
    record({ mode: pick("exact", "exact", "contains", "prefix", "suffix", "exactly"), value: text }),
    constant({ mode: "isEmpty" }),
    record({
      mode: constant("pattern"),
      source: pick("^a\\d+$", "a/b", "[/\n]", "\u202e"),
      flags: pick("", "i", "isu"),
    }),
  );
  const content = { label: match, value: match, isImportant: fc.boolean() };
  const shallow = { maxDepth: 2, depthIdentifier: "node" };
  const tied = fc.letrec((tie) => {
    const shared = [
      record({ kind: pick("identifier", "hint", "url", "placeholder"), match }),
      record({ kind: constant("level"), value: pick(1, 6) }),
      record({ kind: constant("css"), selector: nonBlank }),
      record({ kind: constant("traits"), values: list(trait) }),
      record({ kind: constant("actions"), values: list(action) }),
      record({ kind: constant("rotors"), values: list(match) }),
      record({ kind: constant("customContent"), match: record({ label: match }, content) }),
      record({ kind: constant("role"), value: pick("row", "text") }),
      record({ kind: constant("type"), type: pick("list", "none") }),
      record({ kind: pick("rowCount", "columnCount"), value: fc.nat(3) }),
      record({ kind: pick("modalBoundary", "scrollable"), value: fc.boolean() }),
      record({ kind: constant("exclude"), check: tie("check") }),
      record({ kind: constant("having"), target: tie("target") }),
    ];
    const own = record({ kind: pick("label", "value"), match });
    const container = record({
      checks: list(oneof(shallow, record({ kind: constant("semantic"), semantic: own }), ...shared)),
    });
    const numbered = record({ container, ordinal: fc.nat(2) });
    return {
      check: oneof(shallow, { arbitrary: own, weight: 6 }, ...shared),
      element: oneof(
        shallow,
        { arbitrary: record({ checks: list(tie("check"), 1, 2) }, { ordinal: fc.nat(2) }), weight: 4 },
        record({ container, target: tie("element") }),
        record({ within: oneof(tie("element"), numbered), target: tie("element") }),
        ...refs(targets),
      ),
      target: oneof(tie("element"), tie("element"), record({ container }), numbered),
    };
  });
  const { check, element, target } = tied;
  const set = (item) => record({}, { include: list(item, 0, 2), exclude: list(item, 0, 2) });
  const update = (property, side) =>
    record({ type: constant("updated"), target: element, property }, { before: side, after: side });
  const assertion = oneof(
    record({ type: pick("exists", "missing", "appeared", "disappeared"), target }),
    oneof(
      update(pick("value", "hint", "label"), match),
      update(constant("customContent"), record({}, content)),
      update(constant("traits"), set(trait)),
      update(constant("actions"), set(action)),
      update(constant("rotors"), set(match)),
      update(constant("checks"), list(check)),
    ),
  );
  const state = oneof(
    record({ type: pick("exists", "missing", "focused", "obscured", "visible", "inView"), target }),
    record({ type: constant("listed"), target, labels: list(match, 0) }),
    record({ type: constant("count"), target, count: fc.nat(3) }),
  );
  const { predicate } = fc.letrec((tie) => ({
    predicate: oneof(
      { maxDepth: 2 },
      state,
      record(
        { type: constant("notification") },
        { text: match, element: record({ checks: list(check) }), priority: pick("polite", "assertive") },
      ),
      record({ type: constant("downloaded") }, { name: match }),
      record({ type: constant("changed"), scope: constant("screen") }, { match }),
      {
        arbitrary: record({ type: constant("changed"), scope: constant("elements"), assertions: list(assertion, 0) }),
        weight: 3,
      },
      record({ type: pick("all", "inOrder"), predicates: list(tie("predicate")) }),
      record({ type: constant("never"), predicate: tie("predicate") }, { for: constant(0.0001) }),
    ),
  }));
  const does = (type, payload) => record({ type: pick(...type.split(" ")), payload });
  const mode = pick("append", "replace");
  const pointToPoint = record({ pointToPoint: record({ start: point, end: point }) });
  const tap = (more) => oneof(record({ element }, { unitPoint: point, ...more }), record({ point }, more));
  const command = oneof(
    does("increment decrement reveal", record({ target: element })),
    does("activate doubleClick rightClick", record({ target: element }, { holding, at })),
    does("hover", record({ target: element }, { at })),
    does("setChecked", record({ target: element, checked: fc.boolean() })),
    record({ type: pick("back", "forward", "reload", "closeTab") }),
    does("performCustomAction", record({ actionName: nonBlank, target: element })),
    does("rotor", record({ rotor: nonBlank, target: element }, { direction: pick("next", "previous") })),
    does("typeText", record({ mode, text: words }, { target: element })),
    ...texts.map((ref) => does("typeText", record({ mode, text_ref: constant(ref) }, { target: element }))),
    does("editAction", record({ action: pick("copy", "selectAll") })),
    does("setPasteboard", record({ text })),
    record({ type: pick("dismiss", "magicTap", "takeScreenshot", "dismissKeyboard") }),
    does("oneFingerTap", tap({})),
    does("longPress", tap({ duration: seconds })),
    does(
      "swipe",
      oneof(
        pointToPoint,
        record({ elementDirection: record({ element, direction }) }),
        record({ elementUnitPoints: record({ element, start: point, end: point }) }),
        record({ pointDirection: record({ start: point, direction }) }),
      ),
    ),
    does(
      "drag",
      oneof(
        pointToPoint,
        record({ elementToPoint: record({ element, end: point }, { start: point }) }),
        record({ elementToElement: record({ element, end: element }, { start: point }) }, { holding }),
      ),
    ),
    does("choose", record({ option: match, target: element })),
    does("press", record({ key: pick("Enter", "+", "Shift++", "ControlOrMeta+K", "é") }, { target: element })),
    does(
      "upload",
      record({
        files: list(oneof(text, record({ name: nonBlank, text: words }, { mimeType: words }))),
        target: element,
      }),
    ),
    does("open", record({ url: text })),
  );
  const argument = {
    string: oneof(
      record({ type: constant("string"), value: words }),
      ...texts.map((ref) => constant({ type: "string", value_ref: ref })),
    ),
    accessibility_target: record({ type: constant("accessibility_target"), target: element }),
  };
  cache.set(key, {
    text,
    element,
    state,
    predicate,
    command,
    argument,
    expectation: record({ predicate }, { timeout: seconds }),
  });
  return cache.get(key);
}

const parametersOf = (plan) => plan.parameters ?? (plan.parameter ? [plan.parameter] : []);

function declare(scope, { type, name: ref }) {
  const kind = type === "string" ? "texts" : "targets";
  return { ...scope, [kind]: [...new Set([...scope[kind], ref])].sort() };
}

const callable = (definitions, prefix = "") =>
  definitions.flatMap((plan) => [
    { path: prefix + plan.name, plan },
    ...callable(plan.definitions ?? [], `${prefix}${plan.name}.`),
  ]);

function call({ path, plan }, scope) {
  const { argument, expectation } = nodes(scope);
  const args = parametersOf(plan).map(({ type }) => argument[type]);
  const given = args.length > 1 ? { arguments: fc.tuple(...args) } : args.length === 1 ? { argument: args[0] } : {};
  return record({ path: constant(path), ...given }, { expectation });
}

const later = (make) => constant(0).chain(make);

function steps(scope, depth, least = 1) {
  const { text, element, state, predicate, command, expectation } = nodes(scope);
  const step = (type, payload) => record({ type: constant(type), [type]: payload });
  const body = (fewest) => later(() => steps(scope, depth - 1, fewest));
  const loop = (type, over) =>
    name.chain((parameter) =>
      record({
        ...over,
        parameter: constant(parameter),
        body: steps(declare(scope, { type, name: parameter }), depth - 1),
      }),
    );
  const leaves = [
    step("action", record({ command }, { expectation })),
    step("action", record({ command }, { without_expectation: nonBlank })),
    step("wait", record({ predicate, timeout: seconds })),
    oneof(step("warn", record({ message: nonBlank })), step("fail", record({ message: nonBlank }))),
    ...scope.callees.map((callee) => step("invoke", call(callee, scope))),
  ];
  const nested = oneof(
    step("wait", record({ predicate, timeout: seconds, else_body: body(0) })),
    step(
      "conditional",
      record({ cases: list(record({ predicate: state, body: body(0) }), 1, 2) }, { else_body: body(0) }),
    ),
    step("repeat_until", record({ predicate, timeout: seconds, body: body(1) }, { expectation })),
    step("for_each_string", loop("string", { values: list(text) })),
    step("for_each_element", loop("accessibility_target", { matching: element, limit: pick(1, 20, 100) })),
    step(
      "heist",
      later(() => plan({ ...scope, callees: [] }, depth - 1, record({}, { name }))),
    ),
  );
  return list(depth > 0 ? oneof(oneof(...leaves), oneof(...leaves), nested) : oneof(...leaves), least);
}

const signature = fc
  .uniqueArray(record({ type: pick("string", "accessibility_target"), name }), {
    maxLength: 2,
    selector: (each) => each.name,
  })
  .map((all) => (all.length > 1 ? { parameters: all } : all.length === 1 ? { parameter: all[0] } : {}));

/** Each definition may call its own, and by a dotted path those that came before it. */
function definitions(names, callees, depth, made = []) {
  if (made.length === names.length) return constant(made);
  const dotted = [...callees, ...callable(made)].filter(({ path }) => path.includes("."));
  const head = signature.map((parameters) => ({ name: names[made.length], ...parameters }));
  return plan({ texts: [], targets: [], callees: dotted }, depth, head).chain((next) =>
    definitions(names, callees, depth, [...made, next]),
  );
}

function plan(outer, depth, head) {
  return fc.tuple(head, fc.uniqueArray(name, { maxLength: depth > 0 ? 2 : 0 })).chain(([start, names]) =>
    definitions(names, outer.callees, depth - 1).chain((own) => {
      const scope = { ...parametersOf(start).reduce(declare, outer), callees: [...outer.callees, ...callable(own)] };
      const isNamespace = own.length > 0 && parametersOf(start).length === 0;
      const body = isNamespace ? oneof(constant([]), steps(scope, depth)) : steps(scope, depth);
      return body.map((made) => ({ version: 3, ...start, definitions: own, body: made }));
    }),
  );
}

const rootHead = fc
  .tuple(record({}, { name }), signature)
  .map(([named, parameters]) => ({ extensions: 2, ...named, ...parameters }));

/** Most are admissible. The rest nest loops, or call a definition that another one hides. */
export const plans = plan({ texts: [], targets: [], callees: [] }, 2, rootHead);
