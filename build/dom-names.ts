// The names that the DOM defines, read from TypeScript's own declarations of it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export interface DomNames {
  /** The members of any element, text, shadow root or document. A named element can hide or imitate each of them. */
  readonly members: ReadonlySet<string>;
  /** The constructors, namespaces and functions of a window. */
  readonly values: ReadonlySet<string>;
  /** The properties that a window defines by a getter, such as `innerWidth`. */
  readonly getters: ReadonlySet<string>;
}

const LANGUAGE =
  "Array Boolean Error JSON Map Math Number Object Promise Proxy Reflect RegExp Set String Symbol TypeError Uint8Array WeakMap WeakRef WeakSet parseFloat parseInt";

function declarations(): string {
  const compiler = createRequire(import.meta.url).resolve("typescript/package.json");
  const native = createRequire(compiler).resolve(
    `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
  );
  return readFileSync(join(dirname(native), "lib/lib.dom.d.ts"), "utf8");
}

export function readDomNames(): DomNames {
  const text = declarations();
  const interfaces = new Map<string, { bases: string[]; body: string }>();
  for (const [, name, bases = "", body] of text.matchAll(
    /^interface (\w+)(?:<.*?>)?(?: extends (.*))? \{\r?\n([^]*?)^\}/gm,
  )) {
    const before = interfaces.get(name) ?? { bases: [], body: "" };
    interfaces.set(name, { bases: [...before.bases, ...(bases.match(/\w+/g) ?? [])], body: before.body + body });
  }
  const membersOf = (name: string, pattern: RegExp): string[] => {
    const { bases = [], body = "" } = interfaces.get(name) ?? {};
    return [
      ...Array.from(body.matchAll(pattern), (match) => match[1]),
      ...bases.flatMap((base) => membersOf(base, pattern)),
    ];
  };
  const nodes = [...interfaces.keys()].filter((name) =>
    /^(HTML\w*Element|SVGGeometryElement|Document|ShadowRoot|Text)$/.test(name),
  );
  const names = {
    members: new Set(nodes.flatMap((name) => membersOf(name, /^ {4}(?:readonly |get )?(\w+)\??[:(<]/gm))),
    values: new Set([
      ...LANGUAGE.split(" "),
      ...Array.from(text.matchAll(/^declare (?:var|namespace) ([A-Z]\w*)/gm), (match) => match[1]),
      ...membersOf("Window", /^ {4}(\w+)[(<]/gm),
    ]),
    getters: new Set(membersOf("Window", /^ {4}(?:readonly |get (?=\w+\(\)))?(\w+)(?:\??:|(?<=get \w+)\()/gm)),
  };
  const complete =
    names.members.has("matches") && names.values.has("getComputedStyle") && names.getters.has("innerWidth");
  if (!complete) throw new Error("TypeScript's lib.dom.d.ts has changed its layout: update build/dom-names.ts.");
  return names;
}
