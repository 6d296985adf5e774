// The same tests of the matchers for every runner. A title that starts with "fails" has to fail.
import {
  activate,
  appeared,
  contains,
  define,
  fail,
  heist,
  identifier,
  label,
  prefix,
  rotor,
  secret,
  typeText,
  waitFor,
  exists,
} from "button-heist";

export const save = activate(label("Save")).expect(appeared(label("Saved copy")));
const saveOften = define("Desk.save", () => [activate(label("Next")), activate(label("Save"))]);

export function matcherTests(test, expect) {
  test("receipt matchers", async ({ runHeist }) => {
    const receipt = await runHeist([save, activate(label("Drop draft")), activate(label("Next"))]);
    expect(receipt).toHaveAppeared(label("Saved copy"));
    expect(receipt).not.toHaveAppeared(label("Save"));
    expect(receipt).toHaveAppeared("Saved copy");
    expect(receipt).toHaveDisappeared(prefix("Dra"));
    expect(receipt).toHaveDisappeared(label("Draft"));
    expect(receipt).not.toHaveDisappeared(label("Saved copy"));
    expect(receipt).toHaveAnnounced("Saved");
    expect(receipt).toHaveAnnounced(prefix("Sav"), { priority: "polite" });
    expect(receipt).not.toHaveAnnounced("Saved", { priority: "assertive" });
    expect(receipt).toHaveChangedScreen("Archive");
    expect(receipt).not.toHaveChangedScreen("Desk");
    expect(() => expect(receipt).not.toHaveAnnounced(secret("x"))).toThrow(/can't look for a secret/);
    expect(() => expect({}).not.toHaveChangedScreen()).toThrow(/takes a receipt/);
    expect(() => expect(receipt).not.toMatchReceipt()).toThrow(/with \.not/);
    expect(() => expect(receipt).toMatchReceipt(/Saved/)).toThrow("{ mask: ..., maskVolatile: ... }");
    expect(() => expect(receipt).toHaveAppeared("Saved copy", "Unicorn")).toThrow("an argument too many");
  });

  test("device matchers", async ({ device }) => {
    await expect(device).toExpose(label("Draft"));
    await expect(device).toFulfill(activate(label("Drop draft")));
    await expect(device).not.toExpose(label("Draft"));
    await expect(device).not.toFulfill(waitFor(exists(label("Draft")), { timeout: 200 }));
    await expect(async () => expect(device).toExpose("Save", { timout: 5 })).rejects.toThrow('Did you mean "timeout"?');
  });

  test("fails: not for the steps that had to fail", async ({ device }) => {
    await expect(device).not.toFulfill(fail("As it should"));
    expect(1).toBe(2);
  });

  test("nested steps", async ({ runHeist }) => {
    await runHeist(saveOften());
  });

  test("fails: a miss", async ({ runHeist }) => {
    await runHeist([
      save,
      activate(label("Drop")).expect(appeared(label("Gone")), { timeout: 1000 }), // the miss
    ]);
  });

  test("fails: toHaveAnnounced", async ({ runHeist }) => {
    expect(await runHeist(save)).toHaveAnnounced("Deleted");
  });

  test("fails: not.toHaveAppeared", async ({ runHeist }) => {
    expect(await runHeist(save)).not.toHaveAppeared(label("Saved copy"));
  });

  test("fails: not.toExpose", async ({ device }) => {
    await expect(device).not.toExpose(label("Draft"), { timeout: 200 });
  });

  test("fails: not.toFulfill on steps that pass", async ({ device }) => {
    await expect(device).not.toFulfill(save);
  });

  test("fails: not.toFulfill on an unsupported step", async ({ device }) => {
    await expect(device).not.toFulfill(rotor("Nothing", label("Save")));
  });

  test("fails: not.toFulfill on a closed device", async ({ device }) => {
    await device.close();
    await expect(device).not.toFulfill(save);
  });

  test("fails: never awaited", ({ runHeist }) => {
    void runHeist(save);
  });

  test("fails: never awaited, though it ended", async ({ runHeist }) => {
    void runHeist(save);
    await runHeist(activate(label("Next")));
  });

  test("fails: hostile text", async ({ runHeist }) => {
    await runHeist([activate(label("Shout")), fail("Too loud")]);
  });

  test("fails: after a password", async ({ runHeist, device }) => {
    const password = process.env.SAMPLE_PASSWORD;
    await expect(device).toFulfill(heist("signIn", [typeText(password, { into: label("Password") })]));
    const receipt = await runHeist(activate(label("Echo")).expect(appeared(label(contains("You typed")))));
    expect(receipt).toHaveAnnounced(password);
  });
}

export function receiptTests(test, expect) {
  test("saves", async ({ runHeist }) => {
    await expect(await runHeist([activate(label("Next")), save])).toMatchReceipt();
    await expect(await runHeist(activate(label("Load rows")))).toMatchReceipt();
  });

  test("orders: a/b?", async ({ runHeist }) => {
    const receipt = await runHeist(activate(label("Order")));
    await expect(receipt).toMatchReceipt({ mask: [identifier("ticket"), /\d{13}/] });
  });
}
