// Tracks what a document loads after it has been parsed: scripts, style sheets, frames, images, media and fonts.
import { clock } from "../../../src/clock/real.ts";
import { DOUBTFUL_LOAD_MS } from "../../core/time/limits.ts";
import { openRequest } from "../../core/work/network.ts";
import type { Work } from "../../core/work/work.ts";
import { until, type WatchedDocument } from "./watched-document.ts";

/** Matches the `type` of a script that the browser runs. */
export const RUNNABLE = /^(|module|.*(java|ecma)script)$/i;

/** A load that an element has begun, or is about to, and will report with an event. */
interface Load {
  readonly url: string;
  /** The browser may put it off for ever, without a sign. */
  readonly isDoubtful?: boolean;
  /** It goes on when the element is out of the document. Removal ends the others without an event. */
  readonly outlivesRemoval?: boolean;
  /** It is sure to happen only if the element is in the viewport. */
  readonly isLazy?: boolean;
  /** Returns false while it can't go on, as when the app has called it off. */
  readonly holds?: () => boolean;
  /** Another element, which is told of its failure in place of the one that loads. */
  readonly failsOn?: Element | null;
  /** Gives a promise that is settled once it is over, for when no event may come. */
  readonly over?: () => Promise<unknown> | undefined;
}

function isInView(element: Element, { innerWidth, innerHeight }: Window): boolean {
  // The content of a closed `details` has a box too, once it is asked for one.
  const [box] = element.checkVisibility?.() === false ? [] : element.getClientRects();
  return box !== undefined && box.bottom >= 0 && box.right >= 0 && box.top <= innerHeight && box.left <= innerWidth;
}

function loadOfImage(image: HTMLImageElement): Load | undefined {
  const url = image.src || image.srcset;
  if (image.complete) return undefined;
  if (image.loading === "lazy") return { url, isLazy: true };
  return { url, outlivesRemoval: true, holds: () => image.loading !== "lazy" && (image.src || image.srcset) !== "" };
}

function loadOfFrame(frame: HTMLIFrameElement): Load | undefined {
  const url = frame.hasAttribute("srcdoc") ? "srcdoc" : frame.src;
  return /^(about|javascript):/.test(url) ? undefined : { url, isLazy: frame.loading === "lazy" };
}

/** A script from `innerHTML` never loads, and looks just like one that is to run in order. */
function loadOfScript({ src, type, noModule, async, isConnected }: HTMLScriptElement): Load | undefined {
  const runs = isConnected && RUNNABLE.test(type) && !noModule;
  return runs ? { url: src, isDoubtful: !async, outlivesRemoval: true } : undefined;
}

function loadOfLink({ rel, href, disabled, sheet, onload, onerror }: HTMLLinkElement): Load | undefined {
  if (disabled || sheet?.href === href) return undefined;
  if (/\b(stylesheet|modulepreload)\b/i.test(rel)) return { url: href };
  // Most hints only fill the cache, and no code of the app's waits for them.
  return /\b(preload|prefetch)\b/i.test(rel) && (onload ?? onerror) ? { url: href, isDoubtful: true } : undefined;
}

/** A stream may have nothing to play yet, so the load of media is always doubtful. */
function loadOfMedia(media: HTMLMediaElement): Load | undefined {
  if (media.preload === "none" || media.readyState > 0 || media.error) return undefined;
  const url = media.src || (media.querySelector("source")?.src ?? "");
  // When none of its sources can be played, only the last of them is told.
  return { url, isDoubtful: true, outlivesRemoval: true, failsOn: media.querySelector(":scope > source:last-of-type") };
}

/** An SVG image that has only been moved sends no event, and has no `complete` to say so. */
function loadOfSvgImage(image: SVGImageElement & Partial<Pick<HTMLImageElement, "decode">>): Load {
  return { url: image.href?.baseVal, isDoubtful: true, over: () => image.decode?.() };
}

function loadOfStyle({ textContent }: HTMLStyleElement): Load | undefined {
  const url = /@import\s*(?:url\()?["']?([^"')\s]+)/.exec(textContent ?? "")?.[1];
  return url === undefined ? undefined : { url, isDoubtful: true };
}

/** What each kind of element loads, by its local name. */
const LOADS: Record<string, (element: never) => Load | undefined> = {
  img: loadOfImage,
  iframe: loadOfFrame,
  script: loadOfScript,
  link: loadOfLink,
  style: loadOfStyle,
  video: loadOfMedia,
  audio: loadOfMedia,
  track: ({ src, track, default: isDefault, readyState }: HTMLTrackElement) =>
    readyState < 2 && (isDefault || track.mode !== "disabled") ? { url: src, isDoubtful: true } : undefined,
  object: (object: HTMLObjectElement) => ({
    url: object.data,
    isDoubtful: true,
    holds: () => object.checkVisibility?.(),
  }),
  image: loadOfSvgImage,
};

export const RESOURCES = Object.keys(LOADS).join();

/** The attributes whose change begins a load. */
export const ADDRESSES = /^(src|srcset|srcdoc|href|data)$/;

/** A font starts to load when text first needs it, and only the document's set of fonts tells of that. */
function trackFonts({ tracker, hooks, document, alive }: WatchedDocument): void {
  let work: Work | undefined;
  hooks.join(tracker.onQuiet, () => {
    if (work || !alive() || document.fonts?.status !== "loading") return;
    const opened = tracker.open("font", { holds: alive, expires: clock.now() + DOUBTFUL_LOAD_MS });
    work = opened;
    void document.fonts.ready.then(() => tracker.run(opened, () => (work = undefined)));
  });
}

/** The result is called with each element of `RESOURCES` that may have begun to load. */
export function trackResources(page: WatchedDocument): (element: Element) => void {
  const { tracker, hooks, window, alive } = page;
  const works = new WeakMap<Element, Work>();
  /** Lazy elements are measured together in a later task, once the app's code has put them in their places. */
  const unmeasured = new Set<Element>();
  const measure = (): void => {
    const unseen = [...unmeasured].filter((element) => !alive() || !isInView(element, window));
    unmeasured.clear();
    for (const element of unseen) tracker.end(works.get(element));
  };
  const watch = (element: Element): void => {
    const kind = element.localName;
    // A script runs once, however often it is moved.
    if (kind === "script" && works.has(element)) return;
    tracker.end(works.get(element));
    // A template's content and a parsed document have no window, and load nothing.
    const load = element.ownerDocument.defaultView ? LOADS[kind]?.(element as never) : undefined;
    if (!load?.url || !(load.outlivesRemoval ?? element.isConnected)) return;
    const work = openRequest(tracker, kind === "link" ? "link to" : kind, load.url, {
      site: kind,
      expires: (load.isDoubtful ?? load.isLazy) ? clock.now() + DOUBTFUL_LOAD_MS : undefined,
      holds: () => alive() && (load.outlivesRemoval ?? element.isConnected) && load.holds?.() !== false,
    });
    works.set(element, work);
    if (load.isLazy) {
      if (unmeasured.size === 0) clock.post(measure);
      unmeasured.add(element);
    }
    until(page, work, element, "load loadedmetadata error");
    if (load.failsOn) until(page, work, load.failsOn, "error");
    const end = (): void => void clock.after(0, () => tracker.end(work));
    load.over?.()?.then(end, end);
  };

  // Images and media load outside the document too, where no observer of it sees them.
  const watchIfOutside = (element: Element): unknown => element.isConnected || watch(element);
  const images = window.HTMLImageElement.prototype;
  for (const key of ["src", "srcset"] as const)
    hooks.setter(images, key, (proceed, image) => (proceed(), void watchIfOutside(image)));
  hooks.after(images, "setAttribute", (image, [name]) => ADDRESSES.test(name) && watchIfOutside(image));
  hooks.setter(window.HTMLMediaElement.prototype, "src", (proceed, media) => (proceed(), void watchIfOutside(media)));
  hooks.construct<[string?], HTMLAudioElement, "Audio">(window, "Audio", (proceed) => {
    const audio = proceed();
    watch(audio);
    return audio;
  });
  trackFonts(page);
  return watch;
}
