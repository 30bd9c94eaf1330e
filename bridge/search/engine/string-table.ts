import { Units, withRoom, withRoom16, type SavedArrays } from './arrays.ts';

/** FNV-1a. */
export function hashOf(units: Uint16Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (units[at] ?? 0), 0x01000193);
  return hash;
}

const scratch = new Units();

export function hashOfText(text: string): number {
  return hashOf(scratch.of(text), 0, text.length);
}

/**
 * Numbers strings from 0. Unlike a Map it looks up a part of a text without making a string of it, keeps no text alive
 * through its keys, and loads from a snapshot with no work for each entry.
 */
export class StringTable {
  #units: Uint16Array = new Uint16Array(64);
  /** Where each string starts in `#units`, and then where the last one ends. */
  #starts: Uint32Array = new Uint32Array(16);
  /** Open addressing. Each slot is a pair: the hash, and the string's number plus one. */
  #slots: Int32Array = new Int32Array(32);
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** -1 when absent. */
  find(text: string): number {
    const units = scratch.of(text);
    return this.findPart(units, 0, text.length, hashOf(units, 0, text.length));
  }

  findPart(text: Uint16Array, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const units = this.#units;
    const mask = slots.length - 2;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 2) & mask) {
      const entry = (slots[slot + 1] ?? 0) - 1;
      if (entry < 0) return -1;
      if (slots[slot] !== hash) continue;
      let unit = this.#starts[entry] ?? 0;
      if (this.#starts[entry + 1] !== unit + end - start) continue;
      let at = start;
      while (at < end && units[unit++] === text[at]) at++;
      if (at === end) return entry;
    }
  }

  /** The number of `text`, which is added if it is new. */
  add(text: string): number {
    const units = scratch.of(text);
    const hash = hashOf(units, 0, text.length);
    const known = this.findPart(units, 0, text.length, hash);
    if (known >= 0) return known;
    const start = this.#starts[this.#size] ?? 0;
    this.#units = withRoom16(this.#units, start + text.length);
    for (let at = 0; at < text.length; at++) this.#units[start + at] = units[at] ?? 0;
    this.#starts = withRoom(this.#starts, this.#size + 2);
    this.#starts[++this.#size] = start + text.length;
    if (this.#size * 3 > this.#slots.length) this.#growSlots();
    this.#place(hash, this.#size);
    return this.#size - 1;
  }

  at(entry: number): string {
    return Buffer.from(this.#units.buffer).toString(
      'utf16le',
      (this.#starts[entry] ?? 0) * 2,
      (this.#starts[entry + 1] ?? 0) * 2,
    );
  }

  /** Calls `visit` for each string, which lies in `units` from `start` up to `end`. */
  each(visit: (entry: number, units: Uint16Array, start: number, end: number) => void): void {
    const starts = this.#starts;
    for (let entry = 0; entry < this.#size; entry++)
      visit(entry, this.#units, starts[entry] ?? 0, starts[entry + 1] ?? 0);
  }

  save(): ArrayBufferView[] {
    return [this.#units.subarray(0, this.#starts[this.#size]), this.#starts.subarray(0, this.#size + 1), this.#slots];
  }

  load(saved: SavedArrays): void {
    this.#units = new Uint16Array(saved.next());
    this.#starts = new Uint32Array(saved.next());
    this.#slots = new Int32Array(saved.next());
    this.#size = this.#starts.length - 1;
  }

  #growSlots(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += 2) {
      if (old[slot + 1] !== 0) this.#place(old[slot] ?? 0, old[slot + 1] ?? 0);
    }
  }

  #place(hash: number, value: number): void {
    const mask = this.#slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (this.#slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = value;
  }
}
