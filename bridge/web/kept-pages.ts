import type { Page } from './reader.ts';

const KEPT_CHARACTERS = 20_000_000;

/** Long pages, in memory, so that their later parts come from the same text. The oldest go first. */
export class KeptPages {
  readonly #pages = new Map<string, Page>();

  get(key: string): Page | undefined {
    return this.#pages.get(key);
  }

  keep(key: string, page: Page): void {
    this.#pages.delete(key);
    let length = [...this.#pages.values(), page].reduce((sum, { text }) => sum + text.length, 0);
    for (const [oldest, { text }] of this.#pages) {
      if (length <= KEPT_CHARACTERS) break;
      this.#pages.delete(oldest);
      length -= text.length;
    }
    this.#pages.set(key, page);
  }

  forget(key: string): void {
    this.#pages.delete(key);
  }
}
