// Every function of the language, and nothing else: source text can call exactly these.
export * from "./actions.ts";
export { define, heist, invoke, param, targetParam } from "./compose.ts";
export { fail, forEach, repeatUntil, waitFor, warn, when } from "./flow.ts";
export * from "./gestures.ts";
export {
  allOf,
  appeared,
  count,
  disappeared,
  elementsChanged,
  exists,
  focused,
  inOrder,
  missing,
  never,
  notification,
  screenChanged,
  updated,
} from "./predicates.ts";
export {
  actions,
  columnCount,
  container,
  containerType,
  customContent,
  element,
  exclude,
  having,
  hint,
  identifier,
  label,
  modalBoundary,
  role,
  rotors,
  rowCount,
  scrollable,
  traits,
  value,
  within,
} from "./targets.ts";
export { contains, exactly, isEmpty, prefix, secret, suffix } from "./text.ts";
