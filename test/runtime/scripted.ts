// A device whose app is a script of whole trees, on a clock that jumps: timeouts take no real time.
import { clock } from "../../src/clock/real.ts";
import { TreeWriter } from "../../src/protocol/tree-writer.ts";
import { toBindings, toPlan } from "../../src/dsl/compile.ts";
import { Device } from "../../src/runtime/device.ts";
import { run } from "../../src/runtime/run.ts";

/** Turns nested `{ id, children, ...semantics }` into the nodes of the protocol. */
export function flatten(items, parent = 0) {
  return items.flatMap(({ children = [], ...node }, index) => [
    { role: "text", ...node, parent, after: items[index - 1]?.id ?? 0 },
    ...flatten(children, node.id),
  ]);
}

/** Runs a heist on a clock that stands still while `busy()`, and otherwise jumps to the next alarm. */
export function runSimulated(device, input, { timeout = 60_000, args, ...context } = {}, busy = () => false) {
  let now = 0;
  const after = (ms, ring) => {
    const at = now + ms;
    let cancelled = false;
    // These go through the real clock, so that an agent in this process doesn't take them for the app's timers.
    const tick = () => {
      if (cancelled) return;
      if (busy()) return void clock.after(1, tick);
      now = Math.max(now, at);
      ring();
    };
    clock.post(tick);
    return () => void (cancelled = true);
  };
  const plan = toPlan(input);
  const { platform, capabilities } = device.hello;
  const job = { plan, args: toBindings(plan, args), timeoutMs: timeout, platform, capabilities };
  return run(device, job, { ...context, clock: { now: () => now, after } });
}

/** Runs heists on a real agent. Time passes only while it has nothing to answer, so a slow machine changes no verdict. */
export function simulatedOn(device) {
  let open;
  const send = device.link.send.bind(device.link);
  device.link.send = (request, intent) => {
    // A request that only follows the timers of a waiting step may never be answered.
    open = request.skip?.watching ? undefined : request.id;
    send(request, intent);
  };
  device.subscribe(({ id, type }) => {
    if (id === open && type !== "begin" && type !== "acted") open = undefined;
  });
  return (steps, options) => runSimulated(device, steps, options, () => open !== undefined);
}

/**
 * `first` is a frame: `{ tree, ...rest of a patch }`. `react(request)` gives the frames that follow
 * an action. `answer(request, reply)` may take a request over by returning true.
 */
export function scripted(
  first,
  react = () => [],
  { answer, capabilities = ["activate", "typeText", "notifications", "focus"] } = {},
) {
  const writer = new TreeWriter();
  const requests = [];
  let receive;
  const show = ({ tree, ...rest }) => {
    if (tree) writer.replace(flatten(tree));
    receive({ type: "patch", ...writer.take(), ...rest });
  };
  const serve = (request) => {
    const reply = (type, rest) => receive({ type, id: request.id, ...rest });
    if (answer?.(request, reply)) return;
    if (request.type === "scan") reply("scanned", { rows: [], end: "complete" });
    else if (request.type === "pending") reply("pending", { work: [] });
    else if (request.type === "hidden") reply("hidden", { nodes: [] });
    else if (request.type === "act") {
      reply("begin");
      react(request).forEach(show);
      reply("acted");
      reply("settled");
    } else if (request.type !== "rest") reply("settled");
  };
  const device = new Device({
    hello: { protocol: 1, platform: "scripted", name: "script", capabilities },
    listen: (listener) => (receive = listener),
    send(request) {
      requests.push(request);
      queueMicrotask(() => serve(request));
    },
    close: async () => {},
  });
  show({ reset: true, place: { document: "1", route: "/", title: "App" }, ...first });
  const heist = (input, options) => runSimulated(device, input, options);
  return { device, heist, requests, show, report: (report) => receive(report) };
}
