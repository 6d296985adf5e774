#!/usr/bin/env node
import { Command } from "commander";
import { thisProcess } from "../../settings/environment.ts";
import type { AppChoice } from "../connection.ts";
import { errorResponse } from "../execute.ts";
import { serveMcp } from "../mcp/server.ts";
import { VERSION } from "../version.ts";

const wanted = new Command("buttonheist-mcp")
  .description("Serve Button Heist to an MCP client, on standard input and output.")
  .version(VERSION)
  .option("--url <url>", "The page to open on the first call that needs an app.")
  .option("--headed", "Show the browser.")
  .option("--device <device>", "Or the device to connect to.")
  .parse()
  .opts<AppChoice>();

try {
  serveMcp(wanted, thisProcess());
} catch (error) {
  console.error(errorResponse(error).text("human"));
  process.exitCode = 1;
}
