// A sync brings a small transcript before the photo that its message names.
import { UPLOADS_FOLDER } from '../../core/layout.ts';
import type { Message } from '../../core/message.ts';
import type { Channel } from '../../core/notes.ts';
import { baseName, fold, parentOf } from '../../core/paths.ts';
import type { Vault } from '../vault/vault.ts';
import { linksIn } from './linked-notes.ts';

/** A sync may never bring the file, if it is too large or of a type that is left out. */
const PATIENCE_MS = 120_000;
const LOOK_MS = 1000;

/** Holds messages back until the files that were sent with them are here. */
export class AwaitedUploads {
  readonly #vault: Vault;
  readonly #lookAgain: () => void;
  /** When each held message was first seen. */
  readonly #since = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(vault: Vault, lookAgain: () => void) {
    this.#vault = vault;
    this.#lookAgain = lookAgain;
  }

  /** When true, `lookAgain` is called soon. */
  holds({ folder }: Channel, { id, text }: Message, now: number): boolean {
    const uploads = `${folder}/${UPLOADS_FOLDER}`;
    const isHere = (name: string) =>
      this.#vault.stat(uploads)?.isDirectory() &&
      this.#vault.list(uploads).some((entry) => [name, `${name}.md`].includes(fold(entry.name)));
    const isMissing = (target: string) => parentOf(target) === uploads && !isHere(fold(baseName(target)));
    const since = this.#since.get(id) ?? now;
    this.#since.delete(id);
    if (now - since >= PATIENCE_MS || !linksIn(text).some(({ target }) => isMissing(target))) return false;
    this.#since.set(id, since);
    this.close();
    this.#timer = setTimeout(this.#lookAgain, LOOK_MS).unref();
    return true;
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
