// Recognises source that is written for the Swift project, to say how it is written here.

/** The Swift steps, each with an example and its translation. */
const steps: Readonly<Record<string, readonly [swift: string, here: string]>> = {
  Activate: ['Activate(.label("Pay"))', 'activate(label("Pay"))'],
  TypeText: ['TypeText("Milk", into: .label("Search"))', 'typeText("Milk", { into: label("Search") })'],
  ClearText: ['ClearText(.label("Search"))', 'typeText("", { into: label("Search"), replace: true })'],
  Increment: ['Increment(.label("Volume"))', 'increment(label("Volume"))'],
  Decrement: ['Decrement(.label("Volume"))', 'decrement(label("Volume"))'],
  CustomAction: ['CustomAction("Flag", on: .label("Mail"))', 'customAction("Flag", label("Mail"))'],
  Rotor: ['Rotor("Links", on: .label("Mail"))', 'rotor("Links", label("Mail"))'],
  Edit: ["Edit(.paste)", 'edit("paste")'],
  SetPasteboard: ['SetPasteboard("Milk")', 'setPasteboard("Milk")'],
  TakeScreenshot: ["TakeScreenshot()", "takeScreenshot()"],
  ScreenActions: ["ScreenActions.Dismiss()", "dismiss()"],
  WaitFor: ['WaitFor(.exists(.label("Paid")), timeout: 4)', 'waitFor(exists(label("Paid")), { timeout: 4000 })'],
  If: ["If(.exists(target)) { steps }", "when(exists(target), [steps])"],
  ForEach: ["ForEach(items) { item in steps }", "forEach(items, (item) => [steps])"],
  RepeatUntil: ["RepeatUntil(predicate) { steps }", "repeatUntil(predicate, [steps])"],
  HeistPlan: ['HeistPlan("name") { steps }', 'heist("name", [steps])'],
  HeistDef: [
    'HeistDef<String>("Cart.add", parameter: "item") { item in steps }',
    'define("Cart.add", param("item"), (item) => [steps])',
  ],
  RunHeist: ['RunHeist("Cart.add", "Milk")', 'add("Milk"), where add is what define returned'],
  Warn: ['Warn("text")', 'warn("text")'],
  Fail: ['Fail("text")', 'fail("text")'],
};

const QUOTED = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*/g;
const STEP = new RegExp(`\\b(${Object.keys(steps).join("|")}) ?[({<.]`);
/** A member with no object before it, as in `(.label`. JavaScript has no such form. */
const IMPLICIT_MEMBER = /(?:^|[(,:[]) *\.[a-z]/;

/** How to rewrite source that could not be read, if it looks like Swift. */
export function swiftHint(source: string): string | undefined {
  const code = source.replace(QUOTED, '""');
  const step = STEP.exec(code)?.[1];
  if (step ? code.includes(`const ${step}`) : !IMPLICIT_MEMBER.test(code)) return undefined;
  const [swift, here] = steps[step ?? ""] ?? ['.label("Pay")', 'label("Pay")'];
  return `Write ${swift} as ${here}. Names start in lower case and take no leading dot, labelled arguments go in an object, and times are in milliseconds. See docs/reference/swift.md.`;
}
