import type { Progress } from '../../core/protocol.ts';

/** A job that ends sooner is never shown. */
const SHOWN_AFTER_MS = 1000;
const INTERVAL_MS = 250;

/** Tells how far a job has come, once it has turned out to be long. */
export class ProgressMeter {
  readonly #tell: (progress: Progress | undefined) => void;
  #done = 0;
  #dueAt: number | undefined;
  #isShown = false;

  constructor(tell: (progress: Progress | undefined) => void) {
    this.#tell = tell;
  }

  step(): void {
    this.#done++;
  }

  /** With nothing `left`, the job is over. */
  report(left: number): void {
    if (left === 0) {
      if (this.#isShown) this.#tell(undefined);
      this.#done = 0;
      this.#dueAt = undefined;
      this.#isShown = false;
      return;
    }
    const now = performance.now();
    if (now < (this.#dueAt ??= now + SHOWN_AFTER_MS)) return;
    this.#dueAt = now + INTERVAL_MS;
    this.#isShown = true;
    this.#tell({ done: this.#done, total: this.#done + left });
  }
}
