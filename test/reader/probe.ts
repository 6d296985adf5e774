// Runs in Node and, bundled, in a page: a reader with a mirror that checks every patch.
import { inspect, startReader, watchInternals } from "../../device-agent/dom/read/index.ts";

export { inspect, watchInternals };

export function probe(window) {
  const nodes = new Map();
  const state = { focus: 0, active: 0, overlay: null, place: undefined, announcements: [], signals: 0 };
  const reader = startReader(window, {
    firstId: 1,
    backgroundRequests: [],
    changed: () => state.signals++,
    flush() {},
    error() {},
  });

  function flush() {
    const patch = reader.flush();
    for (const id of patch?.remove ?? []) if (!nodes.delete(id)) throw new Error(`Removed unknown node ${id}`);
    for (const node of patch?.put ?? []) nodes.set(node.id, node);
    for (const key of ["focus", "active", "overlay", "place"]) if (patch && key in patch) state[key] = patch[key];
    state.announcements.push(...(patch?.announcements ?? []));
    return patch;
  }

  function line(id) {
    const { id: _id, parent: _parent, after: _after, role, label, value, identifier, traits, ...rest } = nodes.get(id);
    const shown = traits?.filter((trait) => !/^(staticText|button|link|header|textEntry|image)$/.test(trait));
    const { actions: _actions, ...others } = rest;
    return [
      role,
      label && JSON.stringify(label),
      value && `= ${JSON.stringify(value)}`,
      identifier && `#${identifier}`,
      shown?.length && `[${shown}]`,
      ...Object.entries(others).map(([key, each]) => (each === true ? key : `${key}:${each}`)),
    ]
      .filter(Boolean)
      .join(" ");
  }

  /** The tree, or with `exposed` the interface, as indented lines. It throws if a chain of siblings is broken. */
  function outline(exposed = false) {
    const next = new Map();
    for (const node of nodes.values()) next.set(`${node.parent}/${node.after}`, node.id);
    const childrenOf = (parent) => {
      const ids = [];
      for (let id = next.get(`${parent}/0`); id; id = next.get(`${parent}/${id}`)) ids.push(id);
      return ids;
    };
    const lines = (ids, indent) => ids.flatMap((id) => [indent + line(id), ...lines(childrenOf(id), `${indent}  `)]);
    const all = lines(childrenOf(0), "");
    if (all.length !== nodes.size) throw new Error(`Only ${all.length} of ${nodes.size} nodes are in the tree`);
    return exposed && state.overlay ? lines(state.overlay.exposed, "") : all;
  }

  flush();
  return {
    reader,
    nodes,
    state,
    flush,
    line,
    outline,
    /** Flushes as the agent does when the app is quiet. */
    settle() {
      reader.conclude();
      return flush();
    },
    /** What was announced since the last call. */
    heard: () =>
      state.announcements.splice(0).map(({ text, priority }) => (priority === "polite" ? text : `! ${text}`)),
  };
}

/** The outline of a fresh capture. */
export function capture(window) {
  const fresh = probe(window);
  fresh.reader.stop();
  return fresh;
}
