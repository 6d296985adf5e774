// The one adapter of Playwright's private `TestInfo._attach`. Playwright writes error-context.md, with the value
// of every field on the page, after the last fixture of ours has been torn down. Attaching it is the only later call.
// test/faults/secrets.test.ts fails if an upgrade moves it.
import { readFileSync, writeFileSync } from "node:fs";
import type { TestInfo } from "@playwright/test";

type Attach = (attachment: { readonly name: string; readonly path?: string }, ...rest: unknown[]) => unknown;

/** A line of the page's snapshot, such as `- textbox "PIN" [ref=e3]: 123`, up to the element's text, and that text. */
const SNAPSHOT_LINE = /^( *- .*?: )(.+)$/gm;

/** Masks Playwright's error-context.md before any reporter or trace copies it. */
export function maskErrorContext(info: TestInfo, mask: (text: string) => string): void {
  const attach = Reflect.get(info, "_attach") as Attach | undefined;
  if (!attach) return;
  const masking: Attach = (attachment, ...rest) => {
    if (attachment.name === "error-context" && attachment.path) {
      // A short secret is recognised only where it is a text of its own.
      const content = readFileSync(attachment.path, "utf8").replace(
        SNAPSHOT_LINE,
        (_line, element: string, text: string) => element + mask(text),
      );
      writeFileSync(attachment.path, mask(content));
    }
    return attach.call(info, attachment, ...rest);
  };
  Reflect.set(info, "_attach", masking);
}
