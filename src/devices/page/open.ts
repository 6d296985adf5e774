import type { Page } from "playwright-core";

const WEB = /^https?:/;

/** Why `open` won't go to `url`, if it won't. */
export function refusalToOpen(page: Page, url: string): string | undefined {
  const protocol = URL.parse(url)?.protocol;
  // As in a browser, a web page doesn't lead to this machine's files.
  if (!protocol || WEB.test(protocol) || url === "about:blank" || (protocol === "file:" && !WEB.test(page.url()))) {
    return undefined;
  }
  return `open takes an http or https URL, not ${protocol}`;
}

/** Resolves when the new document has replaced the old. A relative `url` goes by `baseURL`, else by the page. */
export async function goTo(page: Page, url: string): Promise<void> {
  const options = { waitUntil: "commit", timeout: 0 } as const;
  try {
    await page.goto(url, options);
  } catch (error) {
    // Playwright doesn't say whether it has a `baseURL`, except by refusing.
    if (URL.canParse(url) || !/invalid url/i.test((error as Error).message)) throw error;
    const absolute = URL.parse(url, page.url());
    if (!absolute) throw new Error("a relative URL needs a baseURL, or a page to start from", { cause: error });
    await page.goto(absolute.href, options);
  }
}
