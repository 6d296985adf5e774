/** A promise that records whether it was awaited. This works because `await` calls `then` on a subclass of Promise. */
export class TrackedPromise<Result> extends Promise<Result> {
  awaited = false;
  settled = false;
  /** Resolves when the work ends, however it ends, without counting as a wait. */
  done: Promise<void> = Promise.resolve();
  private abandoned = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  static track<Result>(work: Promise<Result>): TrackedPromise<Result> {
    let done: Promise<void> | undefined;
    const tracked: TrackedPromise<Result> = new TrackedPromise((resolve, reject) => {
      const pass =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          tracked.settled = true;
          if (!tracked.abandoned) settle(value);
        };
      done = work.then(pass(resolve), pass(reject));
    });
    tracked.done = done ?? tracked.done;
    // The test is failed for a missing `await`, so the rejection must not also be reported as unhandled.
    void Promise.prototype.then.call(tracked, undefined, () => {});
    return tracked;
  }

  /** Keeps the promise pending for ever, so that code waiting on it can't run after its test has ended. */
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
