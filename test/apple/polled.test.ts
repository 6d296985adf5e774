import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { rig, started } from "./rig.ts";
import { App, button, field, serve, shop, text } from "./stand-in/app.ts";
import { controlKit } from "./stand-in/controlkit.ts";
import { uiTesting } from "./stand-in/uitesting.ts";

describe("ControlKit", () => {
  test.each([
    ["iOS", "A", "activate typeText focus tap press"],
    ["iOS", "C", "activate typeText focus reveal tap swipe drag scroll press"],
    ["tvOS", "C", "activate typeText focus reveal press dismiss"],
    ["watchOS", "D", "activate typeText focus tap takeScreenshot"],
    ["visionOS", "C", "activate typeText focus tap"],
    ["macOS", "D", "activate typeText focus reveal tap drag scroll press dismiss takeScreenshot"],
  ])("%s at revision %s has what it has a method for", async (platform, revision, capabilities) => {
    const { device } = await rig(controlKit, shop(), { platform, revision });
    expect(device.hello.capabilities.join(" ")).toBe(`${capabilities} placeholder code`);
  });

  test.each([
    ["iOS", "io.tap"],
    ["visionOS", "io.spatial.tap"],
    ["macOS", "io.click"],
  ])("a tap on %s is %s", async (platform, method) => {
    const { run, server, app } = await rig(controlKit, shop(), { platform });
    await run(`oneFingerTap(label("Milk"))`);
    expect([server.requests.includes(method), app.presses]).toEqual([true, ["press Milk"]]);
  });

  test("a swipe on visionOS and a notification ask nothing of the runner", async () => {
    const { run, server } = await rig(controlKit, shop(), { platform: "visionOS" });
    await run(`swipe(label("Milk"), "left")`, "unsupported");
    await run(`activate(label("Milk")).expect(notification())`, "unsupported");
    expect(server.requests).toEqual(["info", "capabilities"]);
  });

  test("the remote moves focus to the target, and gives up on what it can't reach", async () => {
    const { run, app } = await rig(controlKit, shop(), { platform: "tvOS" });
    await run(`activate(label("Bread")).expect(focused(label("Bread"))); activate(label("Eggs")); dismiss()`);
    expect(app.log).toEqual(["down", "down", "down", "press Bread", "up", "press Eggs", "menu"]);
    await run(`activate(label("subtotal"))`, "unsupported");
    expect(app.presses).toHaveLength(2);
  });

  test("keys on macOS, and a swipe on iOS", async () => {
    const mac = await rig(controlKit, shop(), { platform: "macOS" });
    await mac.run(`press("ControlOrMeta+Shift+K"); press("Enter")`);
    await mac.run(`press("F5")`, "unsupported");
    expect(mac.app.log).toEqual(["command+shift+k", "return"]);
    const phone = await rig(controlKit, shop());

    await phone.run(`swipe(label("Coffee"), "up")`);
    expect(phone.app.log).toEqual(["scroll"]);
  });

  test("an element that is covered, under the keyboard or off the screen isn't touched", async () => {
    const filler = (count) => Array.from({ length: count }, (_, index) => text(`Line ${index}`));
    const app = new App(() => [field("Name"), ...filler(15), button("Low"), ...filler(5), button("Lower")]);
    const { run } = await rig(controlKit, app, { revision: "B" });
    const covered = async (name) =>
      (await run(`activate(label("${name}")).expect(elementsChanged(), { timeout: 1500 })`, "elementCovered")).failure
        .message;
    expect(await covered("Lower")).toContain("edge");
    app.covered = true;
    expect(await covered("Low")).toContain("another view");
    app.covered = false;
    await run(`activate(label("Name"))`);
    expect(await covered("Low")).toContain("Keyboard");
    expect(app.presses).toEqual(["press Name"]);
  });

  test("an alert that opens while the remote is on its way stops the action", async () => {
    const app = shop();
    const { render } = app;
    app.render = (self) => {
      if (app.log.includes("down")) app.alert = [text("Offline"), button("Erase")];
      return render(self);
    };
    const { run } = await rig(controlKit, app, { platform: "tvOS" });
    await run(`activate(label("Bread")).expect(elementsChanged(), { timeout: 1500 })`, "elementNotFound");
    expect(app.log).toEqual(["down"]);
  });

  test("text isn't typed with nothing focused, and escapes are undone", async () => {
    const { run, app } = await rig(controlKit, new App(() => [button("Two\nlines")]));
    await run(`typeText("lost")`, "elementNotFound");
    await run(`activate(label("Two lines"))`);
    expect(app.log).toEqual(["press Two\nlines"]);
  });

  test.each(["A", "D"])("an app that isn't in front is named at revision %s", async (revision) => {
    const { run, app } = await rig(controlKit, shop(), { revision });
    app.running = false;
    const { failure } = await run(`activate(label("Milk"))`, "connectionLost");
    expect(failure.message).toBe(
      "The app com.example.shop is not running in the foreground. Start it with app_launch.",
    );
    app.running = true;
    await run(`activate(label("Milk"))`);
  });

  test.each(["A", "C"])(
    "revision %s, which loses values, replaces no text and proves nothing of a value",
    async (revision) => {
      const app = new App(() => [field("Name"), { type: "Switch", label: "Sync", value: "1" }]);
      app.typed.Name = "Ada";
      const { run } = await rig(controlKit, app, { revision });
      await run(`typeText("Bo", { into: label("Name"), replace: true })`, "unsupported");
      expect(app.typed.Name).toBe("Ada");
      await run(`waitFor(missing(value("Ada")))`, "unsupported");
      await run(`waitFor(exists(element(label("Sync"), exclude(traits("checked")))))`, "unsupported");
      await run(`setChecked(label("Sync"), false)`, "unsupported");
      await run(`typeText("m", { into: placeholder("Name") }).expect(exists(label("Sync")))`);
      expect(app.typed.Name).toBe("Adam");
    },
  );

  test.each(["iOS", "macOS"])(
    "a value that is cut short on %s is replaced whole, and isn't judged",
    async (platform) => {
      const app = new App(() => [field("Note")]);
      app.typed.Note = `${"Very long. ".repeat(30)}Error`;
      const { run } = await rig(controlKit, app, { platform });
      const { failure } = await run(`waitFor(missing(value(contains("Error"))))`, "unsupported");
      expect(failure.message).toContain('"Note"');
      await run(`typeText("Another rather long text", { into: label("Note"), replace: true })`);
      expect(app.typed.Note).toBe("Another rather long text");
    },
  );

  test("a replacement that can't be read back fails", async () => {
    const app = new App(() => [field("Name", { valueLost: true })]);
    app.typed.Name = "Ada";
    const { run } = await rig(controlKit, app);
    await run(`typeText("Bo", { into: label("Name"), replace: true })`, "unsupported");
  });

  test("text that lands in the middle of a field fails", async () => {
    const app = new App(() => [field("Name")]);
    app.typed.Name = "Ada";
    app.type = (label, keys) => (app.typed[label] = `A${keys}da`);
    const { run } = await rig(controlKit, app);
    await run(`typeText("m", { into: label("Name") })`, "unsupported");
  });

  test("a button is pressed though a field holds its name as a value that the dump loses", async () => {
    const app = new App(() => [field("Search"), { type: "Link", label: "Milk" }]);
    app.typed.Search = "Milk";
    const { run } = await rig(controlKit, app, { revision: "C" });
    await run(`activate(label("Milk"))`);
    expect(app.presses).toEqual(["press Milk"]);
  });

  test("by default, a change that is undone within a second is unmet", async () => {
    let value = "off";
    const save = () => {
      value = "on";
      setTimeout(() => (value = "off"), 800);
    };
    const server = await started(controlKit, new App(() => [button("Save", save), text("Sync", { value })]));
    const device = await connect(server.address);
    onTestFinished(() => device.close());
    const plan = parseHeist(`activate(label("Save")).expect(updated(label("Sync"), value("on")), { timeout: 2500 })`);
    expect((await tryHeist(plan, { device })).failure?.kind).toBe("expectationUnmet");
  });

  test("a secret that the dump cuts short reaches no receipt", async () => {
    const { run } = await rig(controlKit, new App(() => [field("Note")]));
    const receipt = await run(`typeText(secret("correct horse battery staple"), { into: label("Note") })`);
    expect(JSON.stringify(receipt)).not.toContain("horse");
  });

  test("another protocol version is named", async () => {
    const server = await started(controlKit, shop(), { protocolVersion: 2 });
    await expect(connect(server.address)).rejects.toMatchObject({
      code: "protocol.mismatch",
      message: expect.stringContaining("version 2"),
    });
  });
});

describe("UITestingBridge", () => {
  test("is reached on IPv6 when the address says 127.0.0.1", async () => {
    const server = await started(uiTesting, shop());
    const device = await connect(`uitesting://127.0.0.1:${server.port}`);
    expect(device.hello).toMatchObject({ name: "Shop", platform: "macOS" });
    await device.close();
  });

  test("iOS has no tree, and an old bridge has no actions", async () => {
    const phone = await started(uiTesting, shop(), { platform: "iOS" });
    await expect(connect(phone.address)).rejects.toThrow("only on macOS");
    const { run } = await rig(uiTesting, shop(), { old: true });
    await run(`waitFor(exists(label("Milk")))`);
    await run(`activate(label("Milk"))`, "unsupported");
  });

  test("what the bridge would get wrong, or only claim to do, fails", async () => {
    const views = [
      button("One", undefined, { id: "same" }),
      button("Two", undefined, { id: "same" }),
      button("Bare", undefined, { id: undefined }),
    ];
    const { run, app } = await rig(
      uiTesting,
      new App(() => [...views, text("Words", { id: "words" }), field("Fixed", { readOnly: true })]),
    );
    const why = async (source) => (await run(source, "unsupported")).failure.message;
    expect(await why(`activate(label("Two"))`)).toContain("Another element");
    expect(await why(`activate(label("Bare"))`)).toContain("accessibilityIdentifier");
    expect(await why(`activate(label("Words"))`)).toContain("only a control");
    expect(await why(`swipe(label("One"), "left")`)).toContain("swipe");
    expect(await why(`typeText("x", { into: label("Fixed") })`)).toContain("did not change");
    expect(app.log).toEqual([]);
  });

  test("proves nothing of a state or a name that the bridge leaves out", async () => {
    const views = [{ type: "Switch", label: "Sync", value: "1" }, button("Pay", undefined, { disabled: true })];
    const { run } = await rig(uiTesting, new App(() => views));
    await run(`waitFor(missing(traits("checked")))`, "unsupported");
    await run(`setChecked(label("Sync"), false)`, "unsupported");
    await run(`waitFor(exists(element(label("Pay"), exclude(traits("notEnabled")))))`, "unsupported");
    await run(`waitFor(missing(label("Delete")))`);
    views.push(button("Delete", undefined, { described: true }));
    await run(`waitFor(missing(label("Delete")))`, "unsupported");
  });

  test("a button in a sheet isn't confused with its twin behind the sheet", async () => {
    const app = new App(() => [button("Delete")]);
    app.alert = [text("Sure?"), button("Delete")];
    const { run } = await rig(uiTesting, app);
    await run(`activate(label("Delete"))`, "unsupported");
    expect(app.log).toEqual([]);
  });

  test("an element that goes, with a quote in its identifier, is only missing", async () => {
    const views = [button('Open "a"')];
    const { run, server } = await rig(uiTesting, new App(() => views));
    server.beforeLookup = () => views.pop();
    await run(`activate(role("button")).expect(elementsChanged(), { timeout: 500 })`, "elementNotFound");
  });

  test("absence isn't proved before the app shows anything", async () => {
    const app = Object.assign(new App(() => [text("Error")]), { launching: true });
    const { run } = await rig(uiTesting, app);
    setTimeout(() => (app.launching = false), 200);
    await run(`waitFor(missing(label("Error")), { timeout: 700 })`, "timedOut");
  });

  test("absence isn't proved over a tree that is cut off", async () => {
    const nest = (levels) => (levels > 0 ? { type: "Other", children: [nest(levels - 1)] } : text("Error"));
    const { run } = await rig(uiTesting, new App(() => [nest(6)]));
    await run(`waitFor(missing(label("Error")))`, "unsupported");
  });

  test("a screenshot is refused while it would show a secret", async () => {
    const { run, device } = await rig(uiTesting, new App(() => [field("Note")]));
    await run(`typeText(secret("launch codes"), { into: label("Note") })`);
    await expect(device.screenshot()).rejects.toThrow("can't be covered");
  });
});

test.each(["controlkit", "uitesting"])("a web server is no %s server", async (scheme) => {
  const web = createServer((_, response) => response.end("<html>"));
  const server = await serve(web, "127.0.0.1", (port) => `${scheme}://127.0.0.1:${port}/app`);
  onTestFinished(server.stop);
  await expect(connect(server.address)).rejects.toMatchObject({ code: "protocol.malformed" });
});
