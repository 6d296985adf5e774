import which from "which";

/**
 * The browser for tests that don't need the whole of Chromium. Its headless shell, where there is one,
 * starts and opens pages on a third of the CPU time. Without it, this is empty and the usual search applies.
 */
export const quickBrowser =
  which.sync(process.env.BUTTONHEIST_BROWSER || "chromium-headless-shell", { nothrow: true }) ?? "";
