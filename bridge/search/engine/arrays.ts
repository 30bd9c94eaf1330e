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

/** Gives text as UTF-16 units. A loop over those is several times faster than one over V8's many forms of string. */
export class Units {
  readonly #units = new Uint16Array(8192);
  readonly #bytes = Buffer.from(this.#units.buffer);

  /** An array that starts with the units of `text`, valid until the next call. */
  of(text: string): Uint16Array {
    const units = text.length <= this.#units.length ? this.#units : new Uint16Array(text.length);
    // For a word or a heading, the call into Node costs more than the loop.
    if (text.length <= 24) for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
    else (units === this.#units ? this.#bytes : Buffer.from(units.buffer)).write(text, 'utf16le');
    return units;
  }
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
