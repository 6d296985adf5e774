import type { Printed } from "../../session/protocol.ts";

const SHOW_AFTER_MS = 500;
const CLEAR = "\r\u001b[K";

/** One line on a terminal that says what a long command is doing. A quick command shows nothing. */
export function progressLine(): { readonly show: (text: string) => void; readonly stop: () => void } {
  const started = performance.now();
  let latest = "";
  let timer: NodeJS.Timeout | undefined;
  let drawn = false;
  const draw = (): void => {
    const line = `${Math.round((performance.now() - started) / 1000)}s ${latest}`;
    process.stderr.write(CLEAR + line.slice(0, (process.stderr.columns || 80) - 1));
    drawn = true;
  };
  return {
    show(text) {
      latest = text;
      if (process.stderr.isTTY) timer ??= setInterval(draw, SHOW_AFTER_MS).unref();
    },
    stop() {
      clearInterval(timer);
      if (drawn) process.stderr.write(CLEAR);
    },
  };
}

export function write({ stdout, binary, stderr, exitCode }: Printed): void {
  process.exitCode = exitCode;
  if (stderr) process.stderr.write(stderr);
  process.stdout.write(stdout, binary ? "base64" : "utf8");
}
