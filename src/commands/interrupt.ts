const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** Cleans up before a signal ends the process. The same signal a second time ends it at once. */
export function onInterrupt(cleanUp: () => Promise<void>): void {
  let interrupted = false;
  for (const [signal, exitCode] of Object.entries(SIGNALS)) {
    process.on(signal, () => {
      if (interrupted) process.exit(exitCode);
      interrupted = true;
      void cleanUp().finally(() => process.exit(exitCode));
    });
  }
}
