import { resolve } from "node:path";
import type { Rolldown } from "tsdown";

/**
 * Puts all that each of these modules imports statically in one file, apart from what an earlier one has taken.
 * Left alone, the bundler makes a file for each set of modules that entry points share, and there are dozens.
 */
export function chunksFor(roots: Record<string, string>): Rolldown.CodeSplittingOptions {
  let names: Map<string, string> | undefined;

  function assignNames(context: Rolldown.ChunkingContext): Map<string, string> {
    const found = new Map<string, string>();
    const visit = (id: string, name: string): void => {
      for (const imported of context.getModuleInfo(id)?.importedIds ?? []) {
        if (found.has(imported)) continue;
        found.set(imported, name);
        visit(imported, name);
      }
    };
    for (const [name, root] of Object.entries(roots)) visit(resolve(root), name);
    return found;
  }

  return {
    includeDependenciesRecursively: false,
    groups: [{ name: (id, context) => (names ??= assignNames(context)).get(id) }],
  };
}
