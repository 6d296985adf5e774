// Fabric's native side, as far as JavaScript can tell: shadow nodes, a plain box layout, and the
// events that views send back. It draws nothing and knows nothing of accessibility.

const SCREEN = { width: 400, height: 800 };
const LINE = 20;

const isScroller = (node) => node.name.endsWith("ScrollView");
const isRow = (node) => node.props.flexDirection === "row";
const isLeaf = (node) => /Text|Switch|Image/.test(node.name);
const takesRoom = (node) => node.props.position !== "absolute" && node.props.display !== "none";

/** Shadow nodes never change, so each is measured once. */
function sizeOf(node) {
  if (node.size) return node.size;
  const sizes = isLeaf(node) ? [] : node.children.filter(takesRoom).map(sizeOf);
  const total = (key) => sizes.reduce((sum, size) => sum + size[key], 0);
  const most = (key) => sizes.reduce((max, size) => Math.max(max, size[key]), 0);
  const given = (key) => (typeof node.props[key] === "number" ? node.props[key] : undefined);
  const height = isLeaf(node) ? LINE : isRow(node) ? most("height") : total("height");
  const width = isLeaf(node) ? 5 * LINE : isRow(node) ? total("width") : most("width");
  const bound = (key, size) => (isScroller(node) ? Math.min(size, SCREEN[key]) : size);
  return (node.size = {
    floats: !isLeaf(node) && node.children.some((child) => !takesRoom(child) || sizeOf(child).floats),
    width: given("width") ?? bound("width", width),
    height: given("height") ?? bound("height", height),
  });
}

/** Where a child goes along one axis. One with `position: absolute` goes by its insets. */
function span({ props }, parent, own, start, end) {
  const [from, to] = [props[start], props[end]];
  const size = from === undefined || to === undefined ? own : parent - from - to;
  return [from ?? (to === undefined ? 0 : parent - to - size), size];
}

export function createFabric({ post, after, emit }) {
  /** What is mounted, by tag: `{ node, parent, x, y, width, height }`. */
  const mounted = new Map();
  const offsets = new Map();
  const texts = new Map();
  const commands = [];
  let deliver;
  let focused;

  const send = (node, name, payload = {}) =>
    post(() => mounted.has(node.tag) && deliver(node.handle, name, { target: node.tag, ...payload }));

  function unmount(node) {
    mounted.delete(node.tag);
    node.children.forEach(unmount);
  }

  function mount(node, parent, x, y, { width, height } = sizeOf(node)) {
    const before = mounted.get(node.tag);
    const resized = before?.width !== width || before.height !== height;
    const moved = resized || before.x !== x || before.y !== y;
    if (before?.node === node && !moved) return;
    mounted.set(node.tag, { node, parent, x, y, width, height });
    if (node.props.onLayout && moved) send(node, "topLayout", { layout: { x, y, width, height } });
    if (before?.node === node && !resized) return;

    if (node.props.text !== before?.node.props.text) texts.set(node.tag, node.props.text);
    if (!before && node.props.autoFocus) focus(node);
    if (node.name.includes("ModalHostView")) {
      const shown = (modal) => modal !== undefined && modal.props.visible === true;
      const tell = () => send(node, shown(node) ? "topShow" : "topDismiss");
      if (shown(node) !== shown(before?.node)) (node.props.animationType === "none" ? post : after)(tell, 200);
    }
    const children = before?.node.children ?? [];
    if (children.some((child, index) => node.children[index]?.tag !== child.tag)) {
      const kept = new Set(node.children.map((child) => child.tag));
      children.filter((child) => !kept.has(child.tag)).forEach(unmount);
    }
    let along = 0;
    for (const child of node.children) {
      if (child.props.position === "absolute") {
        const [left, across] = span(child, width, sizeOf(child).width, "left", "right");
        const [top, down] = span(child, height, sizeOf(child).height, "top", "bottom");
        mount(child, node.tag, left, top, { width: across, height: down });
      } else {
        const size = parent === undefined ? SCREEN : sizeOf(child);
        mount(child, node.tag, isRow(node) ? along : 0, isRow(node) ? 0 : along, size);
      }
      if (takesRoom(child)) along += sizeOf(child)[isRow(node) ? "width" : "height"];
    }
  }

  /** `[x, y, width, height]` on the screen. */
  function frameOf({ tag }) {
    const self = mounted.get(tag);
    if (!self) return [0, 0, 0, 0];
    let { x, y } = self;
    for (let at = mounted.get(self.parent); at; at = mounted.get(at.parent)) {
      x += at.x - (offsets.get(at.node.tag)?.x ?? 0);
      y += at.y - (offsets.get(at.node.tag)?.y ?? 0);
    }
    return [x, y, self.width, self.height];
  }

  /** The topmost node at a point, in the parent's coordinates. Like Fabric's, it sees views that aren't drawn. */
  function nodeAt(tag, x, y) {
    const { node, ...box } = mounted.get(tag);
    const mode = node.props.pointerEvents ?? "auto";
    const inside = x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
    if (mode === "none" || node.props.display === "none") return undefined;
    if (!inside && (isScroller(node) || !sizeOf(node).floats)) return undefined;
    const offset = offsets.get(tag) ?? { x: 0, y: 0 };
    const children = mode === "box-only" || isLeaf(node) ? [] : node.children;
    const height = ({ props }) => props.zIndex ?? 0;
    for (const child of children.toReversed().sort((a, b) => height(b) - height(a))) {
      const hit = nodeAt(child.tag, x - box.x + offset.x, y - box.y + offset.y);
      if (hit) return hit;
    }
    return inside && mode !== "box-none" ? node : undefined;
  }

  function measure(node, done) {
    const [x, y, width, height] = frameOf(node);
    done(0, 0, width, height, x, y);
  }

  function scrollTo({ tag }, x, y) {
    const { node } = mounted.get(tag);
    const [layoutMeasurement, contentSize] = [sizeOf(node), sizeOf(node.children.at(-1))];
    const within = (offset, key) => Math.max(0, Math.min(offset, contentSize[key] - layoutMeasurement[key]));
    const contentOffset = { x: within(x, "width"), y: within(y, "height") };
    // The offset changes on the UI thread, some time after the command.
    post(() => offsets.set(tag, contentOffset));
    send(node, "topScroll", { contentOffset, contentSize, layoutMeasurement, zoomScale: 1 });
  }

  function focus(node) {
    if (focused) send(focused, "topBlur");
    focused = node;
    if (node) send(node, "topFocus");
    post(() => emit(node ? "keyboardDidShow" : "keyboardDidHide", { endCoordinates: { height: node ? 300 : 0 } }));
  }

  const clone = (node, children, props) => ({ ...node, size: undefined, children, props: { ...node.props, ...props } });

  const manager = {
    createNode: (tag, name, _root, props, handle) => ({ tag, name, props: props ?? {}, handle, children: [] }),
    cloneNodeWithNewChildren: (node) => clone(node, []),
    cloneNodeWithNewProps: (node, props) => clone(node, node.children, props),
    cloneNodeWithNewChildrenAndProps: (node, props) => clone(node, [], props),
    createChildSet: () => [],
    appendChild: (parent, child) => parent.children.push(child),
    appendChildToSet: (set, child) => set.push(child),
    completeRoot: (tag, children) => mount({ tag, name: "Root", props: {}, children }, undefined, 0, 0),
    registerEventHandler: (handler) => (deliver = handler),
    dispatchCommand(node, name, args) {
      commands.push({ testID: node.props.testID, name, args: [...args] });
      if (name === "scrollTo") scrollTo(node, args[0], args[1]);
      if (name === "scrollToEnd") scrollTo(node, Infinity, Infinity);
      if (name === "focus") focus(node);
      if (name === "blur" && focused?.tag === node.tag) focus(undefined);
      // Nothing is typed on this side, so its count of edits stays 0, and iOS drops any other.
      if (name === "setTextAndSelection" && args[0] === 0 && args[1] !== null) texts.set(node.tag, args[1]);
    },
    measure,
    findNodeAtPoint: ({ tag }, x, y, done) => done(nodeAt(tag, x, y)?.handle ?? null),
    findShadowNodeByTag_DEPRECATED: (tag) => mounted.get(tag)?.node,
    setIsJSResponder() {},
    sendAccessibilityEvent() {},
    configureNextLayoutAnimation() {},
    unstable_DiscreteEventPriority: 2,
    unstable_ContinuousEventPriority: 8,
    unstable_DefaultEventPriority: 32,
    unstable_IdleEventPriority: 2 ** 28,
    unstable_getCurrentEventPriority: () => 32,
  };

  const find = (testID) => [...mounted.values()].find(({ node }) => node.props.testID === testID).node;

  return {
    manager,
    dom: { linkRootNode: () => ({}), measure, getBoundingClientRect: frameOf },
    screen: { ...SCREEN, scale: 2, fontScale: 1 },
    commands,
    /** The text that a field shows. */
    textOf: (testID) => texts.get(find(testID).tag),
    offsetOf: (testID) => offsets.get(find(testID).tag) ?? { x: 0, y: 0 },
  };
}
