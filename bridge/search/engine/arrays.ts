/** `array`, or a longer copy of it when it has fewer than `length` places. */
export function withRoom(array: Uint32Array, length: number): Uint32Array {
  if (length <= array.length) return array;
  const longer = new Uint32Array(Math.ceil(length * 1.5));
  longer.set(array);
  return longer;
}

export function withRoom16(array: Uint16Array, length: number): Uint16Array {
  if (length <= array.length) return array;
  const longer = new Uint16Array(Math.ceil(length * 1.5));
  longer.set(array);
  return longer;
}

/** Takes saved arrays back, in the order in which they were saved. Numbers are used in place, without a copy. */
export class SavedArrays {
  readonly #sections: Iterator<ArrayBuffer, undefined>;

  constructor(sections: ArrayBuffer[]) {
    this.#sections = sections.values();
  }

  next(): ArrayBuffer {
    const { value } = this.#sections.next();
    if (!value) throw new Error('the snapshot ends early');
    return value;
  }

  /** Undoes `saveStrings`. */
  strings(): string[] {
    const bytes = Buffer.from(this.next());
    let start = 0;
    return Array.from(new Uint32Array(this.next()), (length) => bytes.toString('utf8', start, (start += length)));
  }
}

export function saveStrings(strings: string[]): ArrayBufferView[] {
  const lengths = Uint32Array.from(strings, (string) => Buffer.byteLength(string));
  const bytes = Buffer.alloc(lengths.reduce((sum, length) => sum + length, 0));
  let start = 0;
  for (const string of strings) start += bytes.write(string, start);
  return [bytes, lengths];
}
