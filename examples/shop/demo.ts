// Runs the shop in jsdom, and drives it over a WebSocket as it would a browser or a phone.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { activate, appeared, formatReceipt, heist, HeistError, label, listen, runHeist } from "button-heist";
import { build } from "esbuild";
import { JSDOM } from "jsdom";
import { addItem, shop } from "./heist.ts";

const app = await build({
  entryPoints: [fileURLToPath(new URL("main.tsx", import.meta.url))],
  bundle: true,
  write: false,
  loader: { ".css": "empty" },
  define: { "process.env.NODE_ENV": '"production"' },
});

const listener = await listen();
const { window } = new JSDOM('<title>Corner Shop</title><div id="root"></div>', {
  url: "http://localhost/",
  runScripts: "outside-only",
  pretendToBeVisual: true,
});
window.eval(readFileSync(new URL(import.meta.resolve("button-heist/agent.js")), "utf8"));
window.buttonHeist.startAgent({ url: listener.url, token: listener.token });
window.eval(app.outputFiles.map((file) => file.text).join("\n"));
const device = await listener.device();

console.log("A heist that passes:\n");
console.log(formatReceipt(await runHeist(shop, { device })));

const mistaken = heist("mistaken", [
  activate(label("Keep Shopping")).expect(appeared(label("Corner Shop"))),
  addItem("Coffee").expect(appeared(label("1 × Coffee"))),
  activate(label("Pay Now")).expect(appeared(label("Payment Complete")), { timeout: 500 }),
]);

console.log("\nA heist that fails, since the button isn't called that:\n");
try {
  await runHeist(mistaken, { device });
  process.exitCode = 1;
} catch (error) {
  if (!(error instanceof HeistError)) throw error;
  console.log(formatReceipt(error.receipt));
}

await listener.close();
window.close();
