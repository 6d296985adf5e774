// Every number that settling depends on, with its reason. docs/reference/settling.md states the first few.

/** A step lasts for its own timers up to this length. Retries and rollbacks come within it; toasts last longer. */
export const OWN_TIMER_MS = 1000;

/** An animation this long is a countdown, such as the bar on a toast, and is treated like a long timer. */
export const LONG_ANIMATION_MS = 3000;

/** How long a step waits for an answer that may never come: from a socket, a worker, a lock or a stream. */
export const REPLY_MS = 500;

/** A chain of work that has repeated the same call sites for this long is a loop, and becomes background. */
export const STEP_LOOP_MS = 1000;

/** The same for a chain that the page's load began, where loops are common and delay every test. */
export const LOAD_LOOP_MS = 500;

/** A chain of this many tasks with no delay between them is a loop too. React's longest renders take far fewer. */
export const LOOP_TASKS = 1000;

/** What a request or a message counts for in a loop, so that ten in a row end it however slow the server is. */
export const EXCHANGE_MS = 100;

/** One frame at 60 Hz, the rate of headless browsers. */
export const FRAME_MS = 1000 / 60;

/** The HTML standard holds repeating timers to this period. */
export const SHORTEST_PERIOD_MS = 4;

/** The idle period that a skipped idle callback is given. It is the longest that the standard allows. */
export const IDLE_PERIOD_MS = 50;

/**
 * How far one permission to skip goes while the app's loops run. Only the link can see a native
 * `import()`, so this bounds how much of a deadline can be skipped before it is asked again.
 */
export const SKIP_BUDGET_MS = 250;

/** Firefox and WebKit round their clocks to this, so a shorter jump might not be seen. */
export const SHORTEST_JUMP_MS = 1;

/** A callback that is this late will never come: it was cleared unseen, or its page has stopped drawing. */
export const LOST_MS = 2000;

/** Work that has expired is kept this much longer, in case the page was only too busy to run it. */
export const BUSY_PAGE_MS = 60_000;

/** Some loads may never end, with no sign: that of a script that `innerHTML` inserted, of media, a font or a lazy image. */
export const DOUBTFUL_LOAD_MS = 1500;

/** A page is never told that its navigation ended in a 204 or a download, so it waits at least this long for the next page. */
export const NAVIGATION_MS = 1500;

/** An agent that comes late to a page that shows only a placeholder gives it this long to finish starting. */
export const UNSEEN_START_MS = 2000;

/** The longest wait for a frame's next page or for a service worker. It is Playwright's own navigation timeout. */
export const LOAD_MS = 30_000;

/** Promises carry no context, so this many microtasks after a callback are credited to that callback. */
export const CAUSE_MICROTASKS = 100;

/** A browser reports an unhandled rejection within this many tasks of the code that caused it. */
export const REJECTION_TASKS = 2;

/** Background work that last ran this long ago has stopped, and can no longer explain a change. */
export const BACKGROUND_IDLE_MS = 2000;

/** A smooth scroll can take this many frames to start moving. */
export const SMOOTH_SCROLL_FRAMES = 5;

/** Three seconds of frames. Scrolling that goes on for longer is a marquee. */
export const LONGEST_SCROLL_FRAMES = 180;

/** Measuring more observed elements than this takes about as long as the frame that it would save. */
export const MOST_MEASURED_ELEMENTS = 200;

/** The most entries of one kind that a report lists, or that wait for a runtime to connect. */
export const MOST_LISTED = 20;
