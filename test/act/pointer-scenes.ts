import { briefly, says, unchecked, type Scene } from "./scene.ts";

const go = `activate(label("Go"))`;
const layout = ["layout"];
const tall = `<div style="height:3000px"></div>`;

export const pointerScenes: Scene[] = [
  {
    name: "a run of text is clicked where it is",
    page: `<div onclick="say(event.target.localName)"><b>Go</b><button style="width:90%">Other</button></div>`,
    steps: go + says("b"),
    needs: layout,
  },
  {
    name: "a control inside the element doesn't get its click",
    page: `<div role="treeitem" aria-label="Go" onclick="say('Row')" style="width:300px;text-align:center">
      <button onclick="say('Wrong')" style="width:100px">Delete</button></div>`,
    steps: go + says("Row"),
  },
  {
    name: "a star rating that goes by the pointer's place takes the star that was asked for",
    page: `<style>input { position: absolute; width: 1px; height: 1px; clip-path: inset(50%) }
        label { display: inline-block; width: 60px }</style>
      <span id="stars"><label for="a">One</label><input id="a" type="radio" name="stars" value="1"><label
        for="b">Two</label><input id="b" type="radio" name="stars" value="2"></span>
      <script>
        let hovered;
        $("stars").addEventListener("mousemove", ({ clientX }) => {
          const { left, width } = $("stars").getBoundingClientRect();
          hovered = Math.ceil((2 * (clientX - left)) / width);
        });
        $("stars").addEventListener("change", ({ target }) => say("Rated " + (hovered ?? target.value)));</script>`,
    steps: `activate(element(role("radio"), label("Two")))${says("Rated 2")}`,
  },
  {
    name: "a cell is clicked on its words",
    page: `<table width="600"><tr><th>Do</th></tr><tr><td><a onclick="say('Clicked')">Go</a></td></tr></table>`,
    steps: go + says("Clicked"),
    needs: layout,
  },
  {
    name: "an option with no size is picked through the row drawn for it",
    page: `<div><div role="listbox" style="width:0;height:0;overflow:hidden"><div role="option" aria-label="Go">go</div></div>
      <div onclick="say('Wrong')">Stop</div><div onclick="say('Picked')">Go</div></div>`,
    steps: `activate(role("option"))${says("Picked")}`,
    needs: layout,
  },
  {
    name: "a cancelled pointerdown holds back the mouse events and the focus, but not the click",
    page: `<input aria-label="Field"><button id="b" onmousedown="say('Wrong')" onclick="say('Clicked')">Go</button>
      <script>$("b").addEventListener("pointerdown", (event) => event.preventDefault())</script>`,
    steps: `activate(label("Field")).expect(focused(label("Field"))); ${go}.expect(appeared(label("Clicked")), focused(label("Field")))`,
  },
  {
    name: "a click follows a button that a re-render replaces between press and release",
    page: `<div id="box"></div><script>
      const draw = () => {
        $("box").innerHTML = "<button>Go</button>";
        $("box").firstChild.onclick = () => say("Clicked");
      };
      draw();
      $("box").addEventListener("pointermove", draw, { once: true });</script>`,
    steps: go + says("Clicked"),
  },
  {
    name: "what a press uncovers gets no click",
    page: `<div style="position:relative"><button onclick="say('Wrong')">Under</button>
      <button style="position:absolute;left:0;top:0" onmousedown="this.remove(); say('Pressed')">Go</button></div>`,
    steps: go + says("Pressed"),
  },
  {
    name: "a button that its press disables gets no click",
    page: `<button onmousedown="this.disabled = true; say('Pressed')" onclick="say('Wrong')">Go</button>`,
    steps: go + says("Pressed"),
  },
  {
    name: "the pointer leaves what it was over",
    page: `<button onmouseleave="say('Left')">First</button><button>Go</button>`,
    steps: `hover(label("First"))${unchecked}; ${go}${says("Left")}`,
  },
  {
    name: "pointer capture works",
    page: `<button id="b">Go</button><script>
      $("b").addEventListener("pointerdown", (event) => $("b").setPointerCapture(event.pointerId));
      $("b").addEventListener("pointerup", (event) => say("Captured " + $("b").hasPointerCapture(event.pointerId)));</script>`,
    steps: go + says("Captured true"),
  },
  {
    name: "pointer-events: none keeps a button from being activated",
    page: `<div><button style="pointer-events:none" onclick="say('Wrong')">Go</button></div>`,
    steps: go + briefly,
    want: "elementCovered",
    tells: "pointer-events: none",
  },
  {
    name: "a wrapper's veil is a cover",
    page: `<style>.busy { position: relative } .busy::after { content: ""; position: absolute; inset: 0 }</style>
      <div class="busy"><button onclick="say('Wrong')">Go</button></div>`,
    steps: go + briefly,
    want: "elementCovered",
    needs: layout,
  },
  {
    name: "a collapsed panel hides its button",
    page: `<main style="height:300px"><div style="height:0;overflow:hidden"><button onclick="say('Wrong')">Go</button></div></main>`,
    steps: go + briefly,
    want: "elementCovered",
    needs: layout,
  },
  {
    name: "a cover is waited out",
    page: `<button onclick="say(document.getElementById('veil') ? 'Wrong' : 'Clicked')">Go</button>
      <div id="veil" style="position:fixed;inset:0"></div><script>setTimeout(() => $("veil").remove(), 900)</script>`,
    steps: go + says("Clicked"),
    needs: layout,
  },
  {
    name: "a button is reached around a badge on its centre",
    page: `<button style="width:200px;height:80px" onclick="say('Clicked')">Go</button>
      <div style="position:absolute;left:80px;top:30px;width:60px;height:40px"></div>`,
    steps: go + says("Clicked"),
    needs: layout,
  },
  {
    name: "scrolling finds the gap beside a sticky bar",
    page: `<div style="position:fixed;inset:0 0 30% 0;background:#eee"></div>${tall}<button onclick="say('Clicked')">Go</button>${tall}`,
    steps: go + says("Clicked"),
    needs: layout,
  },
  {
    name: "our scrolling doesn't close what the click opens, in a smooth inner scroller",
    page: `<div style="height:200px;overflow:auto;scroll-behavior:smooth" onscroll="window.open_ && say('Wrong')">${tall}
      <button onclick="open_ = true; say('Opened')">Go</button></div>`,
    steps: go + says("Opened"),
    needs: layout,
  },
  {
    name: "what our scrolling renders has not appeared",
    page: `${tall}<button>Go</button><script>addEventListener("scroll", () => say("Scrolled"), { once: true })</script>`,
    steps: `${go}.expect(appeared(label("Scrolled")), { timeout: 1200 })`,
    want: "expectationUnmet",
    needs: layout,
  },
  {
    name: "reveal brings an element wholly into view",
    page: `${tall}<h2 id="h">End</h2><script>
      new IntersectionObserver(([entry]) => entry.intersectionRatio > 0.99 && say("Seen"), { threshold: 0.99 }).observe($("h"))</script>`,
    steps: `reveal(label("End")).expect(exists(label("Seen")))`,
    needs: layout,
  },
  {
    name: "controls that only a screen reader sees can be activated",
    page: `<a href="#main" style="position:absolute;left:-9999px" onclick="say('Skipped')">Skip</a>
      <p>Some text <button style="position:absolute;width:1px;height:1px;padding:0;border:0;overflow:hidden;clip:rect(0,0,0,0)" onclick="say('Clicked')">Go</button></p>
      <label><input type="checkbox" style="position:absolute;left:-9999px">Far</label>`,
    steps: `${go}${says("Clicked")}; activate(label("Far")).expect(updated(label("Far"), traits("checked"))); activate(label("Skip"))${says("Skipped")}`,
    needs: layout,
  },
  {
    name: "a button in a frame below the fold is scrolled to",
    page: `${tall}<iframe style="padding:9px" srcdoc='<div style="height:900px"></div><button onclick="parent.say(&amp;quot;Clicked&amp;quot;)">Go</button>'></iframe>`,
    steps: go + says("Clicked"),
    needs: layout,
  },
  {
    name: "a cover over a frame covers what is in it",
    page: `<iframe srcdoc='<button onclick="parent.say(&amp;quot;Wrong&amp;quot;)">Go</button>'></iframe><div id="veil" style="position:fixed;inset:0"></div>`,
    steps: go + briefly,
    want: "elementCovered",
    tells: "veil",
    needs: layout,
  },
  {
    name: "a menu that CSS opens on hover stays open for its items",
    page: `<style>ul { display: none; margin: 0 } nav:hover ul { display: block }</style>
      <nav><button>Menu</button><ul><li><button onclick="say('One')">First</button><li><button onclick="say('Two')">Second</button></ul></nav>
      <button onclick="say('Three')">Go</button>`,
    steps: `hover(label("Menu")).expect(appeared(label("First"))); activate(label("First"))${says("One")};
      activate(label("Second"))${says("Two")}; ${go}.expect(appeared(label("Three")), missing(label("First")))`,
    needs: ["driver"],
  },
  {
    name: "a click gives user activation",
    page: `<button onclick="say('Active ' + navigator.userActivation.isActive)">Go</button>`,
    steps: go + says("Active true"),
    needs: ["driver"],
  },
  {
    name: "a custom action is a control that aria-actions names",
    page: `<button role="tab" aria-actions="x" onclick="say('Wrong')">Notes</button><button id="x" onclick="say('Closed')">Close</button>`,
    steps: `customAction("Close", label("Notes"))${says("Closed")}; customAction("Pin", label("Notes"))${briefly}`,
    want: "unsupported",
    tells: '+ "Closed"',
  },
  {
    name: "a double click is two clicks, and a right click is none",
    page: `<button onclick="say('Click ' + event.detail)" ondblclick="say('Double')" oncontextmenu="say('Menu ' + event.button); return false">Go</button>`,
    steps: `rightClick(label("Go")).expect(appeared(label("Menu 2")), missing(label("Click 1")));
      doubleClick(label("Go"))${says("Click 1", "Click 2", "Double")}`,
  },
  {
    name: "keys are held during a click, and let go after it",
    page: `<button onclick="say('Shift ' + event.shiftKey)">Go</button><script>addEventListener("keyup", (event) => say("Up " + event.key))</script>`,
    steps: `activate(label("Go"), { holding: ["Shift"] })${says("Shift true", "Up Shift")}; ${go}${says("Shift false")}`,
  },
  {
    name: "a point of an element larger than its scroller is scrolled to",
    page: `<div style="width:300px;height:200px;overflow:auto"><div role="img" aria-label="Go" style="width:4000px;height:4000px"
      onclick="say(event.offsetX + ' ' + event.offsetY)"></div></div>`,
    steps: `activate(label("Go"), { at: { x: 0.5, y: 0.75 } })${says("2000 3000")}`,
    needs: layout,
  },
  {
    name: "a control in a shadow root may leave the pointer to its host",
    page: `<span id="h" onclick="say('Clicked')"></span>
      <script>$("h").attachShadow({ mode: "open" }).innerHTML = '<button style="pointer-events:none">Go</button>'</script>`,
    steps: go + says("Clicked"),
    needs: layout,
  },
  {
    name: "a button that hovering redraws a moment later is clicked once",
    page: `<div id="box"><button onclick="say('Wrong')">Go</button></div><script>$("box").addEventListener("pointerover", () =>
      setTimeout(() => ($("box").innerHTML = '<button onclick="say(window.n ? &quot;Wrong&quot; : &quot;Clicked&quot;); window.n = 1">Go</button>')), { once: true })</script>`,
    steps: go + says("Clicked"),
  },
  {
    name: "a press on a cover that hovering raises never reaches the app",
    page: `<div style="position:relative" onmouseenter="$('c').hidden = false" onmousedown="say('Wrong')"><button>Go</button>
      <div id="c" hidden style="position:absolute;inset:0"></div></div>`,
    steps: go + briefly,
    want: "elementCovered",
    tells: 'id="c"',
    needs: layout,
  },
  {
    name: "a click that is lost says where the release landed",
    page: `<p id="m" hidden style="margin:0;height:60px">Hint</p><button onmousedown="$('m').hidden = false" onclick="say('Wrong')">Go</button>`,
    steps: go + briefly,
    want: "expectationUnmet",
    tells: 'the release landed on <p id="m">',
    needs: layout,
  },
  {
    name: "a tap lands on its fraction of the element",
    page: `<button style="position:fixed;left:100px;top:100px;width:200px;height:100px" onclick="say(event.clientX + ' ' + event.clientY)">Go</button>`,
    steps: `oneFingerTap(label("Go"), { at: { x: 0.25, y: 0.5 } })${says("150 150")}; oneFingerTap({ x: 110, y: 120 })${says("110 120")}`,
    needs: layout,
  },
  {
    name: "a long press stays down",
    page: `<button id="b">Go</button><script>let timer;
      $("b").addEventListener("pointerdown", () => (timer = setTimeout(() => say("Held"), 100)));
      $("b").addEventListener("pointerup", () => clearTimeout(timer));</script>`,
    steps: `longPress(label("Go"), { duration: 300 })${says("Held")}`,
  },
  {
    name: "a swipe is pointer and touch events, and no click",
    page: `<div id="c" role="group" aria-label="Card" style="margin:100px;width:300px;height:100px" onclick="say('Wrong')">Text</div><script>let x;
      $("c").addEventListener("pointerdown", (event) => (x = event.clientX));
      $("c").addEventListener("pointerup", (event) => say(event.clientX < x - 80 ? "Pointer left" : "Wrong"));
      $("c").addEventListener("touchend", (event) => say(event.changedTouches[0].clientX < x - 80 ? "Touch left" : "Wrong"));</script>`,
    steps: `swipe(label("Card"), "left")${says("Pointer left", "Touch left")}`,
    needs: layout,
  },
  {
    name: "a swipe scrolls",
    page: `<div role="region" aria-label="Pane" style="height:300px;overflow:auto" onscroll="say('Scrolled')">${tall}</div>`,
    steps: `swipe(label("Pane"), "up")${says("Scrolled")}`,
    needs: layout,
  },
  {
    name: "a pointer drag keeps its capture",
    page: `<button id="b" style="position:fixed;left:20px;top:20px">Go</button><script>
      $("b").onpointerdown = (event) => $("b").setPointerCapture(event.pointerId);
      $("b").onpointerup = (event) => say(event.clientX + " " + event.clientY);</script>`,
    steps: `drag(label("Go"), { to: { x: 300, y: 200 } })${says("300 200")}`,
    needs: layout,
  },
  ...["", tall].map((gap) => ({
    name: `drag and drop carries its data${gap && " to a place off screen"}`,
    page: `<div id="a" draggable="true">Card</div>${gap}<section id="z" aria-label="Done" style="height:100px"></section><script>
      $("a").addEventListener("dragstart", (event) => event.dataTransfer.setData("text/plain", "card 7"));
      $("a").addEventListener("dragend", (event) => say("Ended"));
      $("z").addEventListener("dragover", (event) => event.preventDefault());
      $("z").addEventListener("drop", (event) => { event.preventDefault(); say("Got " + event.dataTransfer.getData("text/plain")); });</script>`,
    steps: `drag(label("Card"), { to: label("Done") })${says("Got card 7", "Ended")}`,
  })),
  {
    name: "a place that doesn't accept a drag gets no drop",
    page: `<div id="a" draggable="true">Card</div><section id="z" aria-label="Done" style="height:100px"></section><script>
      $("a").addEventListener("dragend", () => say("Ended"));
      $("z").addEventListener("drop", () => say("Wrong"));</script>`,
    steps: `drag(label("Card"), { to: label("Done") })${says("Ended")}`,
  },
  {
    name: "a covered place takes no drop",
    page: `<div draggable="true" ondragstart="say('Wrong')">Card</div><section aria-label="Done" style="margin-top:40px;height:100px"></section>
      <div style="position:fixed;inset:25px 0 0"></div>`,
    steps: `drag(label("Card"), { to: label("Done") })${briefly}`,
    want: "elementCovered",
    needs: layout,
  },
];
