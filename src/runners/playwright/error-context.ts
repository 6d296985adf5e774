// The one adapter of Playwright's private `TestInfo._attach`. Playwright writes error-context.md, with the value
// of every field on the page, after the last fixture of ours has been torn down. Attaching it is the only later call.
// test/faults/secrets.test.ts fails if an upgrade moves it.
import { readFileSync, writeFileSync } from "node:fs";
import type { TestInfo } from "@playwright/test";

type Attach = (attachment: { readonly name: string; readonly path?: string }, ...rest: unknown[]) => unknown;

/** A line of the page's snapshot, such as `- textbox "PIN" [ref=e3]: 123`, up to the element's text, and that text. */
const SNAPSHOT_LINE = /^( *- .*?: )(.+)$/gm;

/** The last section, which quotes 200 lines of the test's file. Its failing line starts with `>`. */
const TEST_SOURCE = /(?<=\n# Test source\n\n```ts\n)[^]*(?=\n```$)/;

/** The other lines may spell out the passwords of other tests, which this test can't know to be secret. */
function withFailingLineOnly(context: string): string {
  return context.replace(TEST_SOURCE, (source) => /^> .*/m.exec(source)?.[0] ?? "");
}

/** Masks Playwright's error-context.md before any reporter or trace copies it. */
export function maskErrorContext(info: TestInfo, mask: (text: string) => string): void {
  const attach = Reflect.get(info, "_attach") as Attach | undefined;
  if (!attach) return;
  const masking: Attach = (attachment, ...rest) => {
    if (attachment.name === "error-context" && attachment.path) {
      // A short secret is recognised only where it is a text of its own.
      const content = withFailingLineOnly(readFileSync(attachment.path, "utf8")).replace(
        SNAPSHOT_LINE,
        (_line, element: string, text: string) => element + mask(text),
      );
      writeFileSync(attachment.path, mask(content));
    }
    return attach.call(info, attachment, ...rest);
  };
  Reflect.set(info, "_attach", masking);
}
