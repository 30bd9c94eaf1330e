import type { Usage } from '../../core/message.ts';
import type { Progress } from './harness.ts';

/** One reply, put together from the model's messages as they stream, and what they cost. */
export class Reply {
  readonly #report: (progress: Progress) => void;
  readonly #used = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };
  #earlier = '';
  #latest = '';

  constructor(report: (progress: Progress) => void) {
    this.#report = report;
  }

  get text(): string {
    return this.#earlier + this.#latest;
  }

  get latest(): string {
    return this.#latest;
  }

  get usage(): Usage | undefined {
    const { input, output, cacheRead, cacheWrite, cost } = this.#used;
    if (input + output + cacheRead + cacheWrite === 0) return undefined;
    return {
      input,
      output,
      ...(cacheRead > 0 && { cacheRead }),
      ...(cacheWrite > 0 && { cacheWrite }),
      ...(cost > 0 && { cost: Number(cost.toPrecision(6)) }),
    };
  }

  startMessage(): void {
    this.#earlier = this.text;
    this.#latest = '';
  }

  add(delta: string): void {
    let text = delta;
    if (!this.#latest) {
      if (!delta.trim()) return;
      const gap = !this.#earlier || this.#earlier.endsWith('\n\n') ? '' : this.#earlier.endsWith('\n') ? '\n' : '\n\n';
      text = gap + delta.replace(/^[\r\n]+/, '');
    }
    this.#latest += text;
    this.#report({ type: 'delta', text });
  }

  endMessage(whole: string): void {
    // Some gateways send the whole text at the end, and no deltas.
    if (!this.#latest) this.add(whole);
  }

  count(usage: Partial<Usage>): void {
    for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite', 'cost'] as const)
      this.#used[kind] += usage[kind] ?? 0;
  }

  /** Takes back the latest message's text. Its tokens still count. */
  rewind(): void {
    if (!this.#latest) return;
    this.#latest = '';
    this.#report({ type: 'rewind', text: this.text });
  }
}
