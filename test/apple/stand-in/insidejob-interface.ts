// How TheInsideJob 0.6.36 encodes an interface and matches targets. Files are named as they are
// under ButtonHeist/Sources in RoyalPineapple/TheButtonHeist.
import { all, centre, inside } from "./app.ts";

const traitsByType = {
  Button: ["button"],
  StaticText: ["staticText"],
  Header: ["header"],
  TextField: ["textEntry"],
  SearchField: ["searchField", "textEntry"],
  SecureTextField: ["textEntry", "secureTextField"],
  Slider: ["adjustable"],
  Switch: ["button", "switchButton"],
};
const traitsOf = (view) => [
  ...traitsByType[view.type],
  ...(view.disabled ? ["notEnabled"] : []),
  ...(view.traits ?? []),
];
const actionsOf = (view) => [
  ...(/Button|Switch|Field/.test(view.type) ? ["activate"] : []),
  ...(view.type.endsWith("Field") ? ["typeText"] : []),
  ...(view.adjust ? ["increment", "decrement"] : []),
  ...Object.keys(view.custom ?? {}).map((custom) => ({ custom })),
];

/** Marks each view that its table doesn't show. */
export const withViewport = (views, port?) =>
  views.map((view) =>
    view.children
      ? { ...view, children: withViewport(view.children, view.type === "Table" ? view.rect : port) }
      : { ...view, offscreen: view.remembered || (port !== undefined && !inside(port, centre(view))) },
  );

/** TheScore/Wire/ElementModels.swift: `HeistElement.Geometry`. */
const geometryOf = (view) => ({
  screen: view.offscreen
    ? { visibility: "offscreen" }
    : {
        visibility: "onscreen",
        frame: { source: "available", rect: view.rect },
        activationPoint: { source: "defaultCenter", point: centre(view) },
      },
  view: { ownerPath: { indices: [] } },
});

/** TheInsideJob/TheVault/WireConversion.swift: `convert`. */
export const heistElement = (view) => ({
  semantics: {
    spokenDescription: view.label,
    respondsToUserInteraction: true,
    assertable: {
      label: view.label,
      value: view.value || undefined,
      identifier: view.id,
      traits: traitsOf(view),
      customContent: [],
      rotors: [],
      actions: actionsOf(view),
    },
  },
  geometry: view.rect && geometryOf(view),
});

/** TheScore/Wire/InterfaceTreeWireCoding.swift: `InterfaceElementWirePayload`. */
function elementPayload(view, traversalIndex) {
  const { x, y, width, height } = view.rect;
  return {
    description: view.label,
    label: view.label,
    value: view.value || undefined,
    identifier: view.id,
    traits: traitsOf(view),
    shape: {
      type: "frame",
      frame: [
        [x, y],
        [width, height],
      ],
    },
    activationPoint: Object.values(centre(view)),
    usesDefaultActivationPoint: true,
    customActions: Object.keys(view.custom ?? {}).map((name) => ({ name })),
    customContent: [],
    customRotors: Object.keys(view.rotors ?? {}).map((name) => ({ name, resultMarkers: [], limit: { none: {} } })),
    respondsToUserInteraction: true,
    // TheInsideJob/TheVault/InterfaceTree.swift: `merging` changes only the geometry of an element that it retains.
    visibility: view.offscreen && !view.remembered ? "offscreen" : "onscreen",
    traversalIndex,
  };
}

/** TheScore/Wire/InterfaceTreeWireCoding.swift: `InterfaceContainerWirePayload`. */
function containerPayload({ type, label, id, rect: { x, y, width, height } }, children) {
  const named = label && type !== "Alert";
  return {
    type: type === "Table" ? { list: {} } : named ? { semanticGroup: { label } } : { none: {} },
    identifier: id,
    ...(type === "Table" && { scrollableContentSize: { width, height: 4000 } }),
    frame: { origin: { x, y }, size: { width, height } },
    isModalBoundary: type === "Alert",
    customActions: [],
    children,
  };
}

/** TheInsideJob/TheVault/InterfaceTree.swift: `semanticInterface`. */
export function encodeInterface(roots) {
  const annotations = { elements: [], containers: [] };
  const encode = (view, indices) => {
    const path = { indices };
    if (view.children) {
      annotations.containers.push({ path, ...(view.type === "Table" && { containerName: "table" }) });
      const children = view.children.map((child, index) => encode(child, [...indices, index]));
      return { container: containerPayload(view, children) };
    }
    annotations.elements.push({ path, actions: actionsOf(view), geometry: geometryOf(view) });
    return { element: elementPayload(view, annotations.elements.length - 1) };
  };
  return { tree: roots.map((view, index) => encode(view, [index])), annotations };
}

export const fold = (text = "") => text.replace(/[\u2018\u2019]/g, "'").toLowerCase();

/** TheInsideJob/TheVault/TheVault+Matching.swift: a trait that the parser has no name for matches nothing. */
function passes(view, { kind, match, values }) {
  if (kind === "traits") return values.every((trait) => traitsOf(view).includes(trait));
  return fold(view[kind === "identifier" ? "id" : kind]) === fold(match.value);
}

/** TheScore/Core/ElementPredicate+HeistElement.swift: `resolve`. An ordinal counts only the views that `within` keeps. */
export function matching({ checks, ordinal, container, target }, views, within = (_view) => true) {
  if (container) {
    const [check] = container.checks;
    const scopes = all(views).filter((view) => view.children && passes(view, check.semantic ?? check));
    return scopes.flatMap(({ children }) => matching(target, children, within));
  }
  const found = all(views).filter(
    (view) => !view.children && within(view) && checks.every((each) => passes(view, each)),
  );
  return ordinal === undefined ? found : found.slice(ordinal, ordinal + 1);
}
