import { resolve } from "node:path";
import type { Rolldown } from "tsdown";

/** Parts of zod that its index imports, but that only the commands and devices use. They are half of its size. */
const LOADED_LATER = /zod[\\/]v4[\\/](locales|core[\\/](compile|memoizer|(to-)?json-schema))/;

/**
 * Puts each list of modules, and all that they import statically, in one file, apart from what an earlier list has
 * taken. Left alone, the bundler makes a file for each set of modules that entry points share, and there are dozens.
 */
export function chunksFor(roots: Record<string, readonly string[]>): Rolldown.CodeSplittingOptions {
  let names: Map<string, string> | undefined;

  function assignNames(context: Rolldown.ChunkingContext): Map<string, string> {
    const found = new Map<string, string>();
    const visit = (id: string, name: string): void => {
      const module = context.getModuleInfo(id);
      if (!module || found.has(id) || LOADED_LATER.test(id)) return;
      // An entry point runs code as it loads, so it keeps a file of its own.
      if (!module.isEntry) found.set(id, name);
      for (const imported of module.importedIds) visit(imported, name);
    };
    for (const [name, files] of Object.entries(roots)) for (const file of files) visit(resolve(file), name);
    return found;
  }

  return {
    includeDependenciesRecursively: false,
    groups: [{ name: (id, context) => (names ??= assignNames(context)).get(id) }],
  };
}
