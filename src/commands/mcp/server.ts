import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Caller, idleTimeoutMs } from "../../settings/environment.ts";
import { Connection, type AppChoice } from "../connection.ts";
import { errorResponse, execute, invalid, type Response } from "../execute.ts";
import { onInterrupt } from "../interrupt.ts";
import { VERSION } from "../version.ts";
import { canUseAppleTools, isOnControlKit } from "./apple-tools.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { listedCommands, mcpCommands, toolOf } from "./tools.ts";

function resultOf(response: Response): CallToolResult {
  const { status, pngData } = response.model;
  const image = pngData ? [{ type: "image" as const, mimeType: "image/png", data: pngData }] : [];
  // A client that prefers `structuredContent` shows a model nothing else, which would lose the image.
  const structured = pngData ? undefined : response.structured();
  return {
    content: [{ type: "text", text: response.text("compact") }, ...image],
    ...(structured && { structuredContent: { ...structured } }),
    ...(status !== "ok" && { isError: true }),
  };
}

function createServer(connection: Connection, caller: Caller, serverEnd: AbortSignal): Server {
  const server = new Server(
    { name: "buttonheist", version: VERSION },
    { capabilities: { tools: { listChanged: true } }, instructions: INSTRUCTIONS },
  );
  let listsAppleTools = false;
  server.setRequestHandler("tools/list", async () => {
    listsAppleTools ||= await canUseAppleTools(connection, caller);
    return { tools: listedCommands(listsAppleTools).map(toolOf) };
  });
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, notify, _meta } }) => {
    const descriptor = mcpCommands.find(({ name }) => name === params.name);
    if (!descriptor) {
      const next = `Actions go through perform. The tools are ${listedCommands(listsAppleTools)
        .map(({ name }) => name)
        .join(", ")}.`;
      return resultOf(errorResponse(invalid(`There is no tool ${JSON.stringify(params.name)}.`, next)));
    }
    const progressToken = _meta?.progressToken;
    let count = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++count, message };
      notify({ method: "notifications/progress", params: notice }).catch(() => undefined);
    };
    const context = { caller, connection, surface: "mcp" as const, compact: true, signal, progress, serverEnd };
    const response = await execute(descriptor, params.arguments ?? {}, context);
    if (!listsAppleTools && isOnControlKit(connection)) {
      listsAppleTools = true;
      await server.sendToolListChanged();
    }
    return resultOf(response);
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
