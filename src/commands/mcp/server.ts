import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Caller, idleTimeoutMs } from "../../settings/environment.ts";
import { Connection, type AppChoice } from "../connection.ts";
import { errorResponse, execute, invalid, type Response } from "../execute.ts";
import { onInterrupt } from "../interrupt.ts";
import { VERSION } from "../version.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { mcpCommands, toolOf } from "./tools.ts";

function resultOf(response: Response): CallToolResult {
  const { status, pngData } = response.model;
  const image = pngData ? [{ type: "image" as const, mimeType: "image/png", data: pngData }] : [];
  const structured = response.structured();
  return {
    content: [{ type: "text", text: response.text("compact") }, ...image],
    ...(structured && { structuredContent: { ...structured } }),
    ...(status !== "ok" && { isError: true }),
  };
}

function createServer(connection: Connection, caller: Caller, serverEnd: AbortSignal): Server {
  const server = new Server(
    { name: "buttonheist", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: mcpCommands.map(toolOf) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, notify, _meta } }) => {
    const descriptor = mcpCommands.find(({ name }) => name === params.name);
    if (!descriptor) {
      const next = `Actions go through perform. The tools are ${mcpCommands.map(({ name }) => name).join(", ")}.`;
      return resultOf(errorResponse(invalid(`There is no tool ${JSON.stringify(params.name)}.`, next)));
    }
    const progressToken = _meta?.progressToken;
    let count = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++count, message };
      notify({ method: "notifications/progress", params: notice }).catch(() => undefined);
    };
    const context = { caller, connection, surface: "mcp" as const, signal, progress, serverEnd };
    return resultOf(await execute(descriptor, params.arguments ?? {}, context));
  });
  return server;
}

/** Serves on standard input and output, until the client goes. */
export function serveMcp(wanted: AppChoice, caller: Caller): void {
  const connection = new Connection({ wanted, idleMs: idleTimeoutMs(caller), onIdle: () => void connection.drop() });
  const ending = new AbortController();
  const server = serveStdio(() => createServer(connection, caller, ending.signal));

  // Closing the server aborts the calls that are under way.
  const stop = (): Promise<void> => {
    ending.abort();
    return server.close().then(() => connection.close());
  };
  onInterrupt(stop);
  process.stdin.once("close", () => void stop());
  process.stdout.on("error", () => process.stdin.destroy());
}
