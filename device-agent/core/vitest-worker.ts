// The one adapter of vitest's private worker state, the global `__vitest_worker__`. Code that can't import
// vitest, because most users' projects or pages don't have it, learns about the test and its imports here.
// test/runners/private-apis.test.ts fails if an upgrade moves these fields.

/** The public fields of a vitest test that we use. */
export interface VitestTest {
  readonly concurrent?: boolean;
  readonly context?: { readonly signal?: AbortSignal; readonly onTestFinished?: (hook: () => Promise<void>) => void };
}

interface LoadingModule {
  readonly promise?: Promise<unknown>;
  readonly evaluated?: boolean;
}

interface WorkerState {
  readonly current?: VitestTest;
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

/** The test that vitest started last. Between tests this is a suite, which has no `context`. */
export function currentVitestTest(): VitestTest | undefined {
  return workerState()?.current;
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
