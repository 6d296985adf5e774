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
  downloaded,
  elementsChanged,
  exists,
  focused,
  inOrder,
  inView,
  listed,
  missing,
  never,
  notification,
  obscured,
  screenChanged,
  updated,
  visible,
} from "./predicates.ts";
export {
  actions,
  columnCount,
  container,
  containerType,
  css,
  customContent,
  element,
  exclude,
  having,
  hint,
  identifier,
  label,
  level,
  modalBoundary,
  placeholder,
  role,
  rotors,
  rowCount,
  scrollable,
  traits,
  url,
  value,
  within,
} from "./targets.ts";
export { contains, exactly, isEmpty, prefix, secret, suffix } from "./text.ts";
