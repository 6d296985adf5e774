// The actions that Playwright performs on a whole tab.
import type { Frame, Page } from "playwright-core";
import { messageOf } from "../../protocol/errors.ts";
import type { Input } from "../../protocol/input.ts";

export const TAB_KINDS = ["open", "back", "forward", "reload", "closeTab"] as const;
export type TabInput = Input & { readonly kind: (typeof TAB_KINDS)[number] };

export function isTabInput(input: Input): input is TabInput {
  return TAB_KINDS.some((kind) => kind === input.kind);
}

const WEB = /^https?:/;
const UNTIL_COMMIT = { waitUntil: "commit", timeout: 0 } as const;
/** Failures after the browser has sent the request. The page's events report those, as an app's error or a download. */
const SENT = /net::ERR_|NS_ERROR_|NS_BINDING_|Download is starting|interrupted by another navigation|Could not connect/;

/** Why `open` won't go to `url`, if it won't. */
function refusalToOpen(page: Page, url: string): string | undefined {
  const protocol = URL.parse(url)?.protocol;
  // As in a browser, a web page doesn't lead to this machine's files.
  if (!protocol || WEB.test(protocol) || url === "about:blank" || (protocol === "file:" && !WEB.test(page.url()))) {
    return undefined;
  }
  return `open takes an http or https URL, not ${protocol}`;
}

/** Resolves when the new document has replaced the old. A relative `url` goes by `baseURL`, else by the page. */
async function goTo(page: Page, url: string): Promise<void> {
  try {
    await page.goto(url, UNTIL_COMMIT);
  } catch (error) {
    // Playwright doesn't say whether it has a `baseURL`, except by refusing.
    if (URL.canParse(url) || !/invalid url/i.test((error as Error).message)) throw error;
    const absolute = URL.parse(url, page.url());
    if (!absolute) throw new Error("a relative URL needs a baseURL, or a page to start from", { cause: error });
    await page.goto(absolute.href, UNTIL_COMMIT);
  }
}

async function traverse(page: Page, way: "back" | "forward"): Promise<void> {
  // Playwright gives no response both when there is no entry and when the move stays within the document.
  let moved = false;
  const note = (frame: Frame): void => void (moved ||= !frame.isDetached());
  page.on("framenavigated", note);
  await (way === "back" ? page.goBack(UNTIL_COMMIT) : page.goForward(UNTIL_COMMIT)).finally(() =>
    page.off("framenavigated", note),
  );
  if (!moved) throw new Error(`there is no page to go ${way} to`);
}

/** Why an input can't be performed, if that is known beforehand. */
export function refusalOf(page: Page, input: TabInput, isOpenedTab: boolean): string | undefined {
  if (input.kind === "open") return refusalToOpen(page, input.url);
  return input.kind === "closeTab" && !isOpenedTab ? "only a tab that a step opened can be closed" : undefined;
}

/** Resolves when the tab has left its document. It rejects with the bare reason. */
export async function performOnTab(page: Page, input: TabInput): Promise<void> {
  try {
    if (input.kind === "open") await goTo(page, input.url);
    else if (input.kind === "reload") await page.reload(UNTIL_COMMIT);
    else if (input.kind === "closeTab") await page.close();
    else await traverse(page, input.kind);
  } catch (cause) {
    if (SENT.test(messageOf(cause)) && !messageOf(cause).includes("INVALID_URL")) return;
    // Playwright's prefix, its call log and the URL, whose port varies between runs, are left out.
    throw new Error(messageOf(cause).replace(/^page\.\w+: | at \S+:\S+|\n[^]*/g, ""), { cause });
  }
}
