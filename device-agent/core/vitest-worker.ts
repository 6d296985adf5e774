// The one adapter of vitest's private worker state, the global `__vitest_worker__`. Code that can't import
// vitest, because most users' projects or pages don't have it, learns about the test and its imports here.
// test/runners/private-apis.test.ts fails if an upgrade moves these fields.

/** The fields of a vitest test that are used here. */
export interface VitestTest {
  readonly concurrent?: boolean;
  readonly result?: { state: string; readonly errors?: readonly { readonly message?: string }[] };
  readonly context?: {
    /** vitest 3.2 and later. */
    readonly signal?: AbortSignal;
    readonly onTestFinished?: (hook: () => Promise<void>) => void;
  };
}

interface LoadingModule {
  readonly promise?: Promise<unknown>;
  readonly evaluated?: boolean;
}

interface WorkerState {
  readonly current?: VitestTest;
  readonly providedContext?: Readonly<Record<string, unknown>>;
  /** vitest 4 and later. */
  readonly resolvingModules?: ReadonlySet<string>;
  readonly evaluatedModules?: { readonly idToModuleMap: ReadonlyMap<string, LoadingModule> };
  /** vitest 2 and 3. */
  readonly moduleCache?: ReadonlyMap<string, LoadingModule & { readonly resolving?: boolean }>;
}

const workerState = (): WorkerState | undefined =>
  (globalThis as { __vitest_worker__?: WorkerState }).__vitest_worker__;

export function isVitestWorker(): boolean {
  return workerState() !== undefined;
}

/** Whether the test runs in vitest's browser mode. */
export function isVitestBrowser(): boolean {
  return "__vitest_browser_runner__" in globalThis;
}

/** The test that vitest started last. Between tests this is a suite, which has no `context`. */
export function currentVitestTest(): VitestTest | undefined {
  return workerState()?.current;
}

const firstLine = (error: { readonly message?: string } | undefined): string | undefined =>
  error?.message?.split("\n")[0];

const signals = new WeakMap<VitestTest, AbortController>();

/** Before vitest 3.2 a test has no signal. The first sign of its timeout is that its state is set to "fail". */
function timeoutSignal(test: VitestTest): AbortSignal {
  const known = signals.get(test);
  if (known && !known.signal.aborted) return known.signal;
  const controller = new AbortController();
  signals.set(test, controller);
  const { result } = test;
  if (!result) return controller.signal;
  let { state } = result;
  const abortIfTimedOut = (): void => {
    const error = result.errors?.at(-1);
    if (/^(Test|Hook) timed out/.test(error?.message ?? "")) controller.abort(error);
  };
  Object.defineProperty(result, "state", {
    get: () => state,
    set(next: string) {
      state = next;
      // vitest adds the error just after it sets the state, and starts the `afterEach` hooks some microtasks later.
      if (next === "fail") void Promise.resolve().then(abortIfTimedOut);
    },
  });
  return controller.signal;
}

/** Calls `listener` when the test times out or is cancelled, before its `afterEach` hooks. The result unsubscribes. */
export function onVitestTimeout(test: VitestTest, listener: (reason: string) => void): () => void {
  const signal = test.context?.signal ?? timeoutSignal(test);
  const abort = (): void => listener(firstLine(signal.reason as Error | undefined) ?? "The test was cancelled.");
  signal.addEventListener("abort", abort);
  return () => signal.removeEventListener("abort", abort);
}

type UpdateMode = "all" | "new" | "none";

/** Which snapshots vitest was told to write. Before vitest 4.1 only a private field says so. */
export function vitestUpdateMode(snapshotState: object): UpdateMode {
  const state = snapshotState as { snapshotUpdateState?: UpdateMode; _updateSnapshot?: UpdateMode };
  return state.snapshotUpdateState ?? state._updateSnapshot ?? "none";
}

/** What `test.provide` in vitest's config gives. It is what vitest's own `inject` reads. */
export function providedByVitest(): Readonly<Record<string, unknown>> {
  return workerState()?.providedContext ?? {};
}

export interface PendingImports {
  /** One promise for each module whose code is being fetched or run. */
  readonly loading: readonly Promise<unknown>[];
  /** Whether some import's path is still being resolved, so that it has no promise yet. */
  readonly isResolving: boolean;
}

/** Under vitest, a dynamic import is a request to the runner. These are the ones that haven't finished. */
export function pendingVitestImports(): PendingImports {
  const { resolvingModules, evaluatedModules, moduleCache } = workerState() ?? {};
  const loading: Promise<unknown>[] = [];
  let isResolving = Boolean(resolvingModules?.size);
  for (const module of (evaluatedModules?.idToModuleMap ?? moduleCache)?.values() ?? []) {
    if (module.promise && !module.evaluated) loading.push(module.promise);
    if ("resolving" in module && module.resolving) isResolving = true;
  }
  return { loading, isResolving };
}
