// Three whole tasks through our MCP server and through @playwright/mcp. Each side is the script of an agent that
// makes no mistake: it acts only on controls that a reply has shown it, batches where the server has a tool for that,
// reads the page only when it must, and ends once a reply shows the outcome. TRANSCRIPT=1 prints every call.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildKits, buildPage } from "../test/support/kits.ts";
import { serve } from "../test/support/serve.ts";
import { ourServer, RIVAL, type Server, theirServer } from "./support/mcp.ts";
import { ms, ratio, table, time } from "./support/measure.ts";

/** One task on one server: what it has cost so far, and what the agent has been shown. */
class Conversation {
  calls = 0;
  /** The characters of the arguments, and of the replies' text. */
  text = 0;
  /** The same for a client that shows `structuredContent` in place of the text, where there is any. */
  structured = 0;
  /** The same for a client that shows both. */
  both = 0;
  readonly replies: string[] = [];

  constructor(readonly server: Server) {}

  async call(name: string, parameters: Record<string, unknown> = {}): Promise<void> {
    const { text, structured } = await this.server.call(name, parameters);
    const sent = name + JSON.stringify(parameters);
    this.calls++;
    this.text += sent.length + text.length;
    this.structured += sent.length + (structured || text.length);
    this.both += sent.length + text.length + structured;
    this.replies.push(text);
    if (process.env.TRANSCRIPT) console.log(`>>> ${sent}\n${text}\n`);
  }

  /** Theirs: reads the page, unless one of the last `count` replies shows `text`. A large change comes only as a file. */
  async see(text: string, count = this.replies.length): Promise<void> {
    const isShown = (): boolean => this.replies.slice(-count).some((reply) => reply.includes(text));
    if (!isShown()) await this.call("browser_snapshot");
    if (!isShown()) throw new Error(`No reply has shown ${text}.`);
  }

  /** Theirs: a selector saves the snapshots that it would take to renew a control's reference. */
  async act(role: string, name: string, text?: string): Promise<void> {
    // The task names the option, so neither side has to read the list.
    if (role !== "option") await this.see(`${role} "${name}"`);
    const target = `role=${role}[name="${name}"]`;
    await (text === undefined ? this.call("browser_click", { target }) : this.call("browser_type", { target, text }));
  }

  /** Ours: runs steps whose labels have all been shown. */
  async steps(...steps: string[]): Promise<void> {
    for (const [, name] of steps.join().matchAll(/label\(("[^"]*")\)/g)) {
      if (!this.replies.some((reply) => reply.toLowerCase().includes(name.toLowerCase())))
        throw new Error(`No reply has shown ${name}.`);
    }
    await (steps.length > 1
      ? this.call("run_heist", { plan: steps.join(";") })
      : this.call("perform", { step: steps[0] }));
  }
}

interface Task {
  readonly name: string;
  readonly path: string;
  /** The last reply has to show this. */
  readonly outcome: string;
  ours(agent: Conversation): Promise<void>;
  theirs(agent: Conversation): Promise<void>;
}

const tasks: Task[] = [
  {
    name: "Buy three items in the shop",
    path: "/shop",
    outcome: "Payment Complete",
    ours: (agent) => agent.steps(...["Milk", "Eggs", "Bread", "Pay"].map((name) => `activate(label("${name}"))`)),
    async theirs(agent) {
      for (const name of ["Milk", "Eggs", "Bread", "Pay"]) await agent.act("button", name);
    },
  },
  {
    name: "Create an invoice, on MUI",
    path: "/mui.html",
    outcome: "Café Zoë: 120 GBP",
    async ours(agent) {
      await agent.steps('activate(label("New invoice"))');
      await agent.steps(
        'choose("Café Zoë", { from: label("Customer") })',
        'typeText("120", { into: label("Amount") })',
        'choose("GBP", { from: label("Currency") })',
        'activate(label("Create")).expect(disappeared(role("dialog")))',
      );
    },
    async theirs(agent) {
      await agent.act("button", "New invoice");
      // Its tools for forms and options refuse a list that isn't a <select>.
      await agent.act("combobox", "Customer");
      await agent.act("option", "Café Zoë");
      await agent.act("textbox", "Amount", "120");
      await agent.act("combobox", "Currency");
      await agent.act("option", "GBP");
      await agent.act("button", "Create");
      await agent.call("browser_wait_for", { text: "Café Zoë: 120 GBP" });
    },
  },
  {
    name: "Invite a member, then delete the project, on Radix",
    path: "/radix.html",
    outcome: "Bin",
    async ours(agent) {
      await agent.steps('activate(label("Invite member"))');
      await agent.steps(
        'typeText("ada@example.com", { into: label("Email") })',
        'choose("Editor", { from: label("Access") })',
        'activate(label("Send invite"))',
        'activate(label("Project actions"))',
      );
      await agent.steps('activate(label("Delete"))');
      await agent.steps('activate(label("Delete"))');
    },
    async theirs(agent) {
      await agent.act("button", "Invite member");
      await agent.act("textbox", "Email", "ada@example.com");
      await agent.act("combobox", "Access");
      await agent.act("option", "Editor");
      await agent.act("button", "Send invite");
      await agent.act("button", "Project actions");
      await agent.act("menuitem", "Delete");
      await agent.act("button", "Delete");
    },
  },
];

const shop = await buildPage(fileURLToPath(new URL("../examples/shop/main.tsx", import.meta.url)), "Shop");
const site = await serve({ "/shop": shop }, { folder: await buildKits() });
const cwd = mkdtempSync(join(tmpdir(), "heist-bench-"));
const servers = { ours: await ourServer(cwd), theirs: await theirServer(cwd) };

async function perform(task: Task, side: keyof typeof servers) {
  const agent = new Conversation(servers[side]);
  const url = site.url + task.path;
  const duration = await time(async () => {
    await agent.call(side === "ours" ? "connect" : "browser_navigate", { url });
    await task[side](agent);
    if (side === "theirs") await agent.see(task.outcome, 1);
  });
  if (!agent.replies.at(-1)?.includes(task.outcome))
    throw new Error(`${side}: no "${task.outcome}" in the last reply.`);
  return { ...agent, duration };
}

try {
  const results = [];
  for (const task of tasks)
    results.push({ name: task.name, theirs: await perform(task, "theirs"), ours: await perform(task, "ours") });
  const measures = ["calls", "text", "structured", "both", "duration"] as const;
  const cells = (some: typeof results) =>
    measures.map((measure) => {
      const [theirs, ours] = (["theirs", "ours"] as const).map((side) =>
        some.reduce((sum, result) => sum + result[side][measure], 0),
      );
      const show = measure === "duration" ? ms : String;
      return `${show(theirs)} / ${show(ours)} = ${ratio(theirs, ours)}`;
    });
  table(
    `Whole tasks: @playwright/mcp ${RIVAL} / Button Heist`,
    ["Task", "Calls", "Characters, as text", "As structuredContent", "As both", "ms"],
    [...results.map((result) => [result.name, ...cells([result])]), ["All", ...cells(results)]],
  );
  const [theirs, ours] = [servers.theirs, servers.ours].map(({ toolList, instructions }) => toolList + instructions);
  console.log(`Once a conversation, the tool list and instructions: ${theirs} / ${ours} = ${ratio(theirs, ours)}`);
} finally {
  await Promise.all([servers.ours.client.close(), servers.theirs.client.close(), site.close()]);
  rmSync(cwd, { recursive: true });
}
