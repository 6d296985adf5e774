// Our MCP server and @playwright/mcp, each behind the official client.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { findBrowser, NO_BROWSER } from "../../src/devices/browser.ts";

export const RIVAL = "0.0.88";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = (name: string): string => join(root, `dist/src/commands/bin/${name}.js`);
export const envIn = (cwd: string) => ({ ...(process.env as Record<string, string>), BUTTONHEIST_STORAGE_DIR: cwd });

/** It pins a pre-release of Playwright, so it is kept apart from our own dependencies. */
function installRival(): string {
  const prefix = join(root, `node_modules/.cache/playwright-mcp-${RIVAL}`);
  const program = join(prefix, "node_modules/@playwright/mcp/cli.js");
  const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
  if (!existsSync(program)) execFileSync("npm", ["install", ...flags, `@playwright/mcp@${RIVAL}`]);
  return program;
}

async function server(cwd: string, ...args: string[]) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: envIn(cwd) }));
  async function call(name: string, parameters: Record<string, unknown> = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: parameters });
    const text = (content as { text?: string }[]).map((part) => part.text ?? "").join("");
    if (isError) throw new Error(text);
    return { text, structured: structuredContent ? JSON.stringify(structuredContent).length : 0 };
  }
  const toolList = JSON.stringify((await client.listTools()).tools).length;
  return { client, call, toolList, instructions: client.getInstructions()?.length ?? 0 };
}

export type Server = Awaited<ReturnType<typeof server>>;

export const ourServer = (cwd: string): Promise<Server> => server(cwd, bin("buttonheist-mcp"));

export async function theirServer(cwd: string): Promise<Server> {
  const browser = await findBrowser();
  if (!browser) throw new Error(NO_BROWSER);
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return server(cwd, installRival(), "--headless", "--isolated", "--executable-path", browser, ...sandbox);
}
