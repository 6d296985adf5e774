/** A promise that knows whether anyone has waited for it. `await` calls `then` on a subclass. */
export class Watched<Result> extends Promise<Result> {
  awaited = false;
  settled = false;
  /** Resolves when the work ends, however it ends, without counting as a wait. */
  done: Promise<void> = Promise.resolve();
  private abandoned = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  static over<Result>(work: Promise<Result>): Watched<Result> {
    let done: Promise<void> | undefined;
    const watched: Watched<Result> = new Watched((resolve, reject) => {
      const pass =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          watched.settled = true;
          if (!watched.abandoned) settle(value);
        };
      done = work.then(pass(resolve), pass(reject));
    });
    watched.done = done ?? watched.done;
    // A failure that nobody awaits belongs to its test, not to the process as an unhandled rejection.
    void Promise.prototype.then.call(watched, undefined, () => {});
    return watched;
  }

  /** From now on it never settles, so nothing that hangs on it runs after its test. */
  abandon(): void {
    this.abandoned = true;
  }

  // oxlint-disable-next-line unicorn/no-thenable
  override then<Next = Result, Caught = never>(
    fulfilled?: ((value: Result) => Next | PromiseLike<Next>) | null,
    rejected?: ((reason: unknown) => Caught | PromiseLike<Caught>) | null,
  ): Promise<Next | Caught> {
    this.awaited = true;
    return super.then(fulfilled, rejected);
  }
}
