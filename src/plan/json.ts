// The bytes of a package's files, laid out as the Swift project's encoder lays them out.
import { attachmentOf } from "./attachments.ts";
import { isSecret } from "./bind.ts";
import { refuse } from "./error.ts";

function encode(node: unknown, indent: string, path: string): string {
  if (typeof node !== "object" || node === null) return JSON.stringify(node).replaceAll("/", "\\/");
  if (isSecret(node)) {
    const hint = 'Make it a parameter, and pass it when the heist runs: args: { password: secret("...") }.';
    refuse("holds_secret", "A plan that holds a secret is never written.", hint, path);
  }
  if (attachmentOf(node)) {
    const reason = "A plan that holds the code of a step(...), or the bytes of a file, can't be stored.";
    refuse("live_only", reason, "Use the language's own actions, and give upload a path or a short string.", path);
  }
  const inner = `${indent}  `;
  const lines = Array.isArray(node)
    ? node.map((item, index) => inner + encode(item, inner, `${path}[${index}]`))
    : Object.entries(node)
        .sort(([one], [other]) => (one < other ? -1 : 1))
        .map(([key, item]) => `${inner}"${key}" : ${encode(item, inner, `${path}.${key}`)}`);
  const [open, close] = Array.isArray(node) ? "[]" : "{}";
  return `${open}\n${lines.join(",\n")}\n${indent}${close}`;
}

/** Sorted keys, two spaces of indent, and one item on a line. Equal plans give equal bytes. */
export function canonicalJson(node: object): string {
  return `${encode(node, "", "$")}\n`;
}
