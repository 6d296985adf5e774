// Expo's fetch uses neither XMLHttpRequest nor the global `Response`. It is followed at its native module,
// which serves both the global `fetch` and `import { fetch } from "expo/fetch"`.
import type { Hooks } from "../../core/hooks.ts";
import { describeUrl, openHttpRequest, openRequest, reportFailure } from "../../core/work/network.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";

/** From expo/src/winter/fetch/NativeRequest.ts. */
interface NativeRequest {
  start(url: string, init: { readonly method?: string }): Promise<unknown>;
}

interface NativeResponse {
  readonly url: string;
  readonly status: number;
  readonly _rawHeaders: readonly (readonly [string, string])[];
  text(): Promise<unknown>;
  arrayBuffer(): Promise<unknown>;
  /** Resolves to the whole body if that has come already. Otherwise the body follows in events. */
  startStreaming(): Promise<unknown>;
  cancelStreaming(): unknown;
  addListener(event: string, listener: () => void): unknown;
}

interface FetchModule {
  NativeRequest: new (response: NativeResponse) => NativeRequest;
  NativeResponse: { readonly prototype: NativeResponse };
}

const scope = globalThis as { expo?: { modules?: { ExpoFetchModule?: FetchModule } } };

export const hasExpo = (): boolean => scope.expo !== undefined;

const isEventStream = ({ _rawHeaders }: NativeResponse): boolean =>
  _rawHeaders.some(([name, value]) => name.toLowerCase() === "content-type" && /event-stream|ndjson/.test(value));

function trackRequests(tracker: WorkTracker, hooks: Hooks, module: FetchModule): void {
  const responses = new WeakMap<NativeRequest, NativeResponse>();
  hooks.construct<[NativeResponse], NativeRequest, "NativeRequest">(module, "NativeRequest", (proceed, [response]) => {
    const request = proceed();
    responses.set(request, response);
    return request;
  });
  hooks.method(
    module.NativeRequest.prototype as NativeRequest,
    "start",
    (proceed, request, [url, { method = "GET" }]) => {
      const started = tracker.mute(proceed);
      // The hook on the global `fetch` has this request already.
      const name = `request ${method} ${describeUrl(url)}`;
      if ([...tracker.works].some((work) => work.name === name)) return started;
      const work = openHttpRequest(tracker, method, url, () => true);
      const report = (): void => reportFailure(tracker, work, Math.max(0, responses.get(request)?.status ?? 200));
      return tracker.promised(work, started.finally(report));
    },
  );
}

function trackBodies(tracker: WorkTracker, hooks: Hooks, prototype: NativeResponse): void {
  for (const method of ["text", "arrayBuffer"] as const) {
    hooks.method(prototype, method, (proceed, { url }) => {
      const body = tracker.mute(proceed);
      return tracker.promised(openRequest(tracker, "response from", url, { isRequest: true }), body);
    });
  }
  const finishers = new WeakMap<NativeResponse, () => void>();
  hooks.method(prototype, "startStreaming", (proceed, response) => {
    const body = tracker.mute(proceed);
    // A stream of events may never end, so it is treated like a socket.
    const work = openRequest(tracker, "response from", response.url, { pushes: isEventStream(response) });
    const finish = (): void => tracker.run(work, () => {});
    finishers.set(response, finish);
    response.addListener("didReceiveResponseData", () => tracker.run(work, () => {}, true));
    for (const event of ["didComplete", "didFailWithError"]) response.addListener(event, finish);
    void body.then((whole) => whole && finish(), finish);
    return body;
  });
  hooks.after(prototype, "cancelStreaming", (response) => finishers.get(response)?.());
}

export function trackExpoFetch(tracker: WorkTracker, hooks: Hooks): void {
  let found = false;
  const find = (): void => {
    const module = scope.expo?.modules?.ExpoFetchModule;
    if (found || !module) return;
    found = true;
    trackRequests(tracker, hooks, module);
    trackBodies(tracker, hooks, module.NativeResponse.prototype);
  };
  find();
  // Expo may install its modules only when the app first imports it.
  hooks.join(tracker.onRefresh, find);
}
