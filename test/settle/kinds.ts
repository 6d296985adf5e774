import type { Route } from "../support/serve.ts";

/** `go` is the body of the button's handler; `load` runs with the page. */
export interface Kind {
  go?: string;
  load?: string;
  html?: string;
}

export const BODY = `<h1>Work</h1><button id="go">Go</button><div id="out"></div><p id="tick">Tick 0</p>`;

export function scriptOf({ go = "", load = "" }: Kind): string {
  return `
    const $ = (id) => document.getElementById(id);
    const say = (text) => $("out").append(Object.assign(document.createElement("p"), { textContent: text }));
    const wrong = () => say("Wrong");
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const make = (tag, props) => document.body.appendChild(Object.assign(document.createElement(tag), props));
    let ticks = 0;
    const tick = () => { $("tick").textContent = "Tick " + ++ticks; };
    Object.assign(window, { say, wrong });
    ${load};
    $("go").onclick = async () => { say("Started"); ${go} };`;
}

export function pageOf(kind: Kind): string {
  return `<!doctype html><title>Work</title>${BODY}${kind.html ?? ""}<script>${scriptOf(kind)}</script>`;
}

const late =
  (type: string, body: string, ms = 60): Route =>
  (_, response) =>
    setTimeout(() => response.writeHead(200, { "Content-Type": type }).end(body), ms);

const stream =
  (ms: number): Route =>
  (_, response) => {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    const timer = setInterval(() => response.write("event: tick\ndata: 1\n\n"), ms);
    response.on("close", () => clearInterval(timer));
  };

export const routes: Record<string, Route> = {
  "/quick": "ok",
  "/slow": late("text/plain", "ok"),
  "/slower": late("text/plain", "ok", 700),
  "/hang": () => {},
  "/empty": (_, response) => response.writeHead(204).end(),
  "/file": (_, response) => response.writeHead(200, { "Content-Disposition": "attachment" }).end("file"),
  "/trickle": (_, response) => {
    response.writeHead(200, { "Content-Type": "application/json" }).write(`[${" ".repeat(2048)}`);
    setTimeout(() => response.end("1]"), 80);
  },
  "/events": stream(20),
  "/flood": stream(2),
  "/wrong.js": late("text/javascript", "wrong()"),
  "/shown.css": late("text/css", "#secret { display: block !important }"),
  "/image.svg": late("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"/>`),
  "/frame": late("text/html", "<script>setTimeout(() => parent.wrong(), 60)</script>"),
  "/next": (_, response) => setTimeout(() => response.writeHead(302, { Location: "/done" }).end(), 150),
  "/done": "<!doctype html><h1>Next</h1><p>Wrong</p>",
  "/echo.js": "onmessage = ({ ports }) => setTimeout(() => (ports[0] ?? self).postMessage(1), 40)",
  "/shared.js": "onconnect = ({ ports: [port] }) => (port.onmessage = () => setTimeout(() => port.postMessage(1), 40))",
  "/service.js": "onmessage = ({ source }) => setTimeout(() => source.postMessage(1), 40)",
  "/ticker.js": "setInterval(() => postMessage(1), 20)",
};

/** A renderer that draws all that is queued in one callback, and a ticker that keeps it busy. */
export const batching = (schedule: string) => `const queue = []; let due;
  const draw = (job) => { queue.push(job); due ||= ${schedule}(() => { due = 0; for (const each of queue.splice(0)) each() }) };
  setInterval(() => draw(tick), 1)`;

/** Work that ends in a wrong thing, wherever there is a DOM. */
export const commonWork: Record<string, Kind> = {
  "a timer of 500 ms": { go: "setTimeout(wrong, 500)" },
  "timers at different sites": {
    go: "await sleep(300); await sleep(300); await sleep(300); await sleep(300); wrong()",
  },
  "a short loop": { go: "for (let i = 0; i < 10; i++) await sleep(20); wrong()" },
  "a run of frames": { go: "for (let i = 0; i < 20; i++) await new Promise(requestAnimationFrame); wrong()" },
  "a run of channel tasks": {
    go: `const { port1, port2 } = new MessageChannel(); let left = 200;
      port1.onmessage = () => (left-- ? port2.postMessage(0) : (port1.close(), wrong())); port2.postMessage(0)`,
  },
  "a run of window messages": {
    go: `let left = 30; const next = () => (left-- ? window.postMessage(0, "*") : (window.removeEventListener("message", next), wrong()));
      window.addEventListener("message", next); next()`,
  },
  "a fetch": { go: `await fetch(location.origin + "/slow"); wrong()` },
  "a fetch of over 500 ms": { go: `await fetch(location.origin + "/slower"); wrong()` },
  "a body": { go: `await (await fetch(location.origin + "/trickle")).json(); wrong()` },
  "pages of results": {
    go: `for (let i = 0; i < 8; i++) await (await fetch(location.origin + "/quick")).text(); wrong()`,
  },
  "an XHR": {
    go: `const xhr = new XMLHttpRequest(); xhr.onload = () => setTimeout(wrong, 20); xhr.open("GET", "/slow"); xhr.send()`,
  },
  "a file read": {
    go: `const reader = new FileReader(); reader.onload = () => setTimeout(wrong, 20); reader.readAsText(new Blob(["a"]))`,
  },
  "a toggle event": {
    html: `<details id="d"></details>`,
    go: `$("d").ontoggle = () => setTimeout(wrong, 20); $("d").open = true`,
  },
  "a change of hash": {
    go: `window.addEventListener("hashchange", () => setTimeout(wrong, 20), { once: true }); location.hash = "a" + Math.random()`,
  },
  "going back": {
    go: `history.pushState(0, "", "?a"); window.addEventListener("popstate", () => setTimeout(wrong, 20), { once: true }); history.back()`,
  },
  "an interval used as a timeout": {
    go: "const id = setInterval(() => { sleep(50).then(wrong); clearInterval(id) }, 200)",
  },
  "aborting a background XHR": {
    load: `let poll; setInterval(() => { if (!poll) { poll = new XMLHttpRequest(); poll.open("GET", "/hang"); poll.send() } }, 1)`,
    go: `while (!poll) await sleep(5); poll.abort(); setTimeout(wrong, 100)`,
  },
  "aborting a background fetch": {
    load: `let poll; setInterval(() => { if (!poll) { poll = new AbortController(); fetch(location.origin + "/hang", poll).catch(() => {}) } }, 1)`,
    go: `while (!poll) await sleep(5); poll.abort(); for (let i = 0; i < 20; i++) await 0; setTimeout(wrong, 100)`,
  },
  "a frame that the background had asked for": {
    load: batching("requestAnimationFrame"),
    go: "while (!due) await sleep(1); draw(() => setTimeout(wrong, 30))",
  },
  "a timer that the background had set": {
    load: batching("setTimeout"),
    go: "while (!due) await sleep(1); draw(() => setTimeout(wrong, 30))",
  },
  "a timer among tickers": { load: "setInterval(tick, 1)", go: "await sleep(50); await sleep(50); wrong()" },
};

const FADE = `<style>@keyframes fade { to { opacity: 0 } } .fade { animation: fade 300ms } #box { transition: width 300ms; width: 9px; height: 9px }</style><div id="box"></div>`;
/** A worker may take longer to start than a reply is waited for. */
const ONCE_READY = `$("go").disabled = true; setInterval(() => ready && $("go").removeAttribute("disabled"), 10)`;
const TALL = `<div style="height: 4000px"></div><p id="end">End</p>`;

export const browserWork: Record<string, Kind> = {
  "a video that fails to load": { go: `make("video", { src: "/slow", onerror: wrong })` },
  "an idle callback": { go: "requestIdleCallback(() => requestIdleCallback(wrong))" },
  "a posted task": { go: `scheduler.postTask(wrong, { delay: 50, priority: "background" })` },
  "a body read in chunks": {
    go: `const reader = (await fetch("/trickle")).body.getReader(); while (!(await reader.read()).done); wrong()`,
  },
  "a body read in a loop": {
    go: `const { body } = await fetch("/trickle"); if (body.values) for await (const _ of body); wrong()`,
  },
  "a piped body": { go: `await (await fetch("/trickle")).body.pipeTo(new WritableStream()); wrong()` },
  "a signal's timeout": { go: "AbortSignal.timeout(100).onabort = wrong" },
  "a timer given as a string": { go: `setTimeout("wrong()", 50)` },
  "a font": { go: `await new FontFace("a", "url(/slow)").load().catch(wrong)` },
  "a picture of a canvas": { go: `make("canvas").toBlob(() => setTimeout(wrong, 20))` },
  // WebKit does this by itself: it hands over a fetched chunk among the microtasks of the next timer.
  "a background read that ends in the same task": {
    load: `let feed, reading; const reader = new ReadableStream({ start: (given) => (feed = given) }).getReader();
      setInterval(() => (reading ??= reader.read()), 1)`,
    go: `while (!reading) await sleep(5); feed.enqueue(1); for (let i = 0; i < 20; i++) await 0; setTimeout(wrong, 100)`,
  },
  "a CSS animation": {
    html: FADE,
    go: `$("box").onanimationend = () => setTimeout(wrong, 20); $("box").className = "fade"`,
  },
  "a transition heard by an ancestor": {
    html: FADE,
    go: `document.addEventListener("transitionend", wrong); $("box").offsetWidth; $("box").style.width = "99px"`,
  },
  "a script's animation": { go: `await $("go").animate({ opacity: 0.5 }, 300).finished; wrong()` },
  "an animation that starts again if it ends before its time": {
    go: `const start = document.timeline.currentTime;
      (function play() {
        const onfinish = () => (document.timeline.currentTime - start > 440 ? wrong() : play());
        Object.assign($("go").animate({ opacity: 0.5 }, 450), { onfinish, startTime: start });
      })()`,
  },
  "a transition that ends while the page is busy": {
    html: FADE,
    go: `$("box").ontransitionend = () => setTimeout(wrong, 20); $("box").offsetWidth; $("box").style.width = "99px";
      await sleep(100); for (const end = Date.now() + 300; Date.now() < end; );`,
  },
  "an animation of no length": { go: `$("go").animate({ opacity: 0.5 }, 0).onfinish = wrong` },
  "an animation in a shadow root": {
    load: `const root = make("div").attachShadow({ mode: "open" }); root.innerHTML = '${FADE}'`,
    go: `root.lastChild.addEventListener("animationend", wrong); root.lastChild.className = "fade"`,
  },
  "a delayed change of visibility": {
    html: `<p id="late" style="visibility: hidden; transition: visibility 0s 200ms">Wrong</p>`,
    go: `$("late").offsetWidth; $("late").style.visibility = "visible"`,
  },
  "a view transition": { go: `await document.startViewTransition(() => sleep(20)).finished; wrong()` },
  "a smooth scroll": {
    html: TALL,
    go: `onscroll = () => { if (scrollY > 1990) { onscroll = null; wrong() } }; scrollTo({ top: 2000, behavior: "smooth" })`,
  },
  "a scroll event": { html: TALL, go: `onscroll = wrong; document.documentElement.scrollTop = 100` },
  "a scroll to the focus": {
    html: `${TALL}<input id="far">`,
    go: `onscroll = () => setTimeout(wrong, 20); await new Promise(requestAnimationFrame); $("far").focus()`,
  },
  "a resize observer": {
    load: `new ResizeObserver(([{ contentRect }]) => contentRect.width === 77 && wrong()).observe($("tick"))`,
    go: `$("tick").style.width = "77px"`,
  },
  "an intersection observer": {
    html: `<p id="end" hidden>End</p>`,
    load: `new IntersectionObserver(([entry]) => entry.isIntersecting && wrong()).observe($("end"))`,
    go: `$("end").hidden = false`,
  },
  "a resize observer whose target's padding changes": {
    html: `<p id="box" style="box-sizing: border-box; width: 100px">Box</p>`,
    load: `new ResizeObserver(([{ contentRect }]) => contentRect.width === 80 && wrong()).observe($("box"))`,
    go: `$("box").style.padding = "0 10px"`,
  },
  "a resize observer whose target is removed": {
    html: `<p id="box">Box</p>`,
    load: `new ResizeObserver(([{ contentRect }]) => contentRect.width === 0 && wrong()).observe($("box"))`,
    go: `$("box").remove()`,
  },
  "a resize observer at the end of a transition": {
    html: FADE,
    load: `new ResizeObserver(([{ contentRect }]) => contentRect.width === 99 && wrong()).observe($("box"))`,
    go: `$("box").style.width = "99px"`,
  },
  "an intersection observer whose target is unclipped": {
    html: `<div style="position: absolute; top: 0; right: 0"><div id="clip" style="height: 5px; overflow: hidden"><p id="end">End</p></div></div>`,
    load: `new IntersectionObserver(([entry]) => entry.isIntersecting && wrong()).observe($("end"))`,
    go: `$("clip").style.height = "99px"`,
  },
  "a dialog's close event": { html: `<dialog id="d" open>Note</dialog>`, go: `$("d").onclose = wrong; $("d").close()` },
  "a popover's toggle event": {
    html: `<div id="d" popover>Note</div>`,
    go: `$("d").ontoggle = wrong; $("d").showPopover()`,
  },
  "a script": { go: `make("script", { src: "/wrong.js" })` },
  "a style sheet": { go: `make("link", { rel: "stylesheet", href: "/shown.css", onload: wrong })` },
  "an image": { go: `Object.assign(new Image(), { onload: wrong, src: "/image.svg" })` },
  "an image from a set": { go: `make("img", { onload: wrong, srcset: "/image.svg?set" })` },
  "an image that is given its address as an attribute": {
    go: `Object.assign(new Image(), { onload: wrong }).setAttribute("src", "/image.svg?attribute")`,
  },
  "a lazy image in view": { go: `make("img", { loading: "lazy", width: 9, onerror: wrong, src: "/slow?lazy" })` },
  "a lazy frame in view": { go: `make("iframe", { loading: "lazy", src: "/frame" })` },
  "a style sheet's import": { go: `make("style", { textContent: '@import "/shown.css?import";', onload: wrong })` },
  "a preload": { go: `make("link", { rel: "preload", as: "style", href: "/shown.css?preload", onload: wrong })` },
  "a sound outside the page": { go: `new Audio("/slow?sound").onerror = wrong` },
  "a video's last source": { go: `make("div").innerHTML = '<video><source src="/slow" onerror="wrong()"></video>'` },
  "a font that text needs": {
    html: `<style>@font-face { font-family: late; src: url(/slow?font) }</style>`,
    go: `$("tick").style.fontFamily = "late"; $("tick").offsetWidth; await document.fonts.ready; wrong()`,
  },
  "a frame and its timer": { go: `make("iframe", { src: "/frame" })` },
  IndexedDB: {
    go: `const request = indexedDB.open("db"); request.onupgradeneeded = () => request.result.createObjectStore("s");
      request.onsuccess = () => { const t = request.result.transaction("s", "readwrite"); t.objectStore("s").put(1, 1); t.oncomplete = wrong }`,
  },
  "a digest": {
    go: `await crypto.subtle.digest("SHA-256", await new Blob([new Uint8Array(1e7)]).arrayBuffer()); wrong()`,
  },
  "a worker's reply": {
    load: `const worker = new Worker("/echo.js"); worker.onmessage = () => (worker.onmessage = wrong, (ready = true));
      let ready; worker.postMessage(1); ${ONCE_READY}`,
    go: "worker.postMessage(1)",
  },
};

/** A worker that answers calls by their id, the later one first, and its greeting not at all. */
const RPC_WORKER = `new Worker(URL.createObjectURL(new Blob([
  "onmessage = ({ data: { id, ms } }) => id && setTimeout(() => postMessage({ id }), ms)"])))`;

browserWork["a worker's reply that a later call has overtaken"] = {
  load: `const worker = ${RPC_WORKER}; let ready; worker.onmessage = ({ data: { id } }) => id === 2 ? wrong() : (ready = true);
    worker.postMessage("hello"); worker.postMessage({ id: 1, method: "a", ms: 0 }); ${ONCE_READY}`,
  go: `worker.postMessage({ id: 2, method: "a", ms: 100 }); worker.postMessage({ id: 3, method: "a", ms: 0 })`,
};

/** Work whose hooks are the same in every browser, but which not every one has. */
export const chromiumWork: Record<string, Kind> = {
  "a camera that is refused": {
    go: "navigator.mediaDevices.getUserMedia({ video: true }).finally(wrong).catch(() => {})",
  },
  "an embedded object": { go: `make("object", { data: "/image.svg?object", onload: wrong })` },
  "an image in a drawing": {
    go: `make("div").innerHTML = '<svg><image href="/image.svg?svg" onload="wrong()"/></svg>'`,
  },
  "an image in a drawing that fails": {
    go: `make("div").innerHTML = '<svg><image href="/slow?svg" onerror="wrong()"/></svg>'`,
  },
  "a video's captions": {
    go: `make("div").innerHTML = '<video><track default src="/slow?track" onerror="wrong()"></video>'`,
  },
  "an audio worklet": { go: `await new OfflineAudioContext(1, 9, 8000).audioWorklet.addModule("/slow").catch(wrong)` },
  // As axios does before each request.
  "a cookie that is read first": {
    go: `for (const name of "abc") await cookieStore.get(name); await fetch("/slow"); wrong()`,
  },
  "a picture that takes several idle periods to encode": {
    go: `make("canvas", { width: 2000, height: 2000 }).toBlob(wrong)`,
  },
  "a lock": { go: `await navigator.locks.request("a", () => {}); setTimeout(wrong, 20)` },
  "a stored file": {
    go: `const file = await (await navigator.storage.getDirectory()).getFileHandle("a", { create: true });
      await (await file.createWritable()).close(); setTimeout(wrong, 20)`,
  },
  "a shared worker's reply": {
    load: `const { port } = new SharedWorker("/shared.js"); port.onmessage = () => (port.onmessage = wrong, (ready = true));
      let ready; port.postMessage(1); ${ONCE_READY}`,
    go: "port.postMessage(1)",
  },
  "a service worker's reply": {
    load: `const workers = navigator.serviceWorker; let ready; workers.register("/service.js"); workers.onmessage = wrong;
      workers.ready.then(({ active }) => (ready = active)); ${ONCE_READY}`,
    go: "ready.postMessage(1)",
  },
};

/** Work that never ends, and calls `tick` as it goes. */
export const commonBackground: Record<string, string> = {
  "an interval": "setInterval(tick, 20)",
  "a chain of timers": "(function loop() { tick(); setTimeout(loop, 50) })()",
  "a frame loop": "(function loop() { tick(); requestAnimationFrame(loop) })()",
  "a poll": `(async () => { for (;;) { await (await fetch(location.origin + "/quick")).text(); tick(); await sleep(20) } })().catch(() => {})`,
  "an interval's requests and timers": `setInterval(() => fetch(location.origin + "/slow").then(() => sleep(30)).then(tick, () => {}), 30)`,
  "an interval's XHRs": `setInterval(() => { const xhr = new XMLHttpRequest(); xhr.onload = tick; xhr.open("GET", "/slow"); xhr.send() }, 30)`,
};

export const browserBackground: Record<string, string> = {
  "an event stream": `new EventSource("/events").addEventListener("tick", tick)`,
  "a fetched stream": `fetch("/events").then(async ({ body }) => { for (const reader = body.getReader(); ; tick()) await reader.read() })`,
  "an interval's input events": `const field = make("input", { hidden: true, onchange: tick });
    setInterval(async () => { await 0; field.dispatchEvent(new Event("change")) }, 20)`,
  "a worker's ticks": `new Worker("/ticker.js").onmessage = tick`,
  "an endless animation": `make("style", { textContent: "@keyframes a { to { opacity: 0 } } h1 { animation: a 30ms infinite }" }); document.onanimationiteration = tick`,
  "an animation that restarts itself": `(function loop() { tick(); $("go").animate({ color: "red" }, 100).onfinish = loop })()`,
  "an interval's transitions": `setInterval(() => { tick(); $("tick").style.cssText = "transition: width 400ms; width: " + ticks + "px" }, 20)`,
  "a loop that loses its cause": `(async () => { for (;;) { await sleep(50); for (let i = 0; i < 300; i++) await 0; queueMicrotask(() => {}); await sleep(0); tick() } })()`,
};
