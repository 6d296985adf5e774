// It finishes loading only when the test says so.
await globalThis.slowModuleGate;
