import type { Part } from '../documents/documents.ts';
import type { Passage } from './engine/passage.ts';
import { labelled, labelsOfFile, plainPassages } from './note-passages.ts';

/** A document's parts as one run of bytes, in which its passages have their places as a note's have in its file. */
export class DocumentText {
  readonly #parts: Part[];
  /** Where each part ends. */
  readonly #ends: number[];

  constructor(parts: Part[]) {
    let end = 0;
    this.#parts = parts;
    this.#ends = parts.map(({ text }) => (end += Buffer.byteLength(text)));
  }

  passages(path: string): Generator<Passage> {
    return labelled(this.#plainPassages(), labelsOfFile(path));
  }

  /** The part that holds the byte at `offset`. */
  partAt(offset: number): Part | undefined {
    return this.#parts[this.#indexAt(offset)];
  }

  /** The bytes of a range that lies in one part. */
  read(start: number, end: number): Buffer {
    const index = this.#indexAt(start);
    const base = this.#ends[index - 1] ?? 0;
    if (this.#latest?.index !== index) this.#latest = { index, bytes: Buffer.from(this.#parts[index]?.text ?? '') };
    return this.#latest.bytes.subarray(start - base, end - base);
  }

  #latest: { index: number; bytes: Buffer } | undefined;

  #indexAt(offset: number): number {
    let low = 0;
    for (let high = this.#ends.length; low < high;) {
      const middle = (low + high) >>> 1;
      if ((this.#ends[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  *#plainPassages(): Generator<Passage> {
    for (const [index, { text, sheet, heading }] of this.#parts.entries()) {
      const raw = Buffer.from(text).toString('latin1');
      const base = this.#ends[index - 1] ?? 0;
      for (const passage of plainPassages(raw, { start: 0, end: raw.length }, sheet !== undefined)) {
        passage.start += base;
        passage.end += base;
        if (passage.headerEnd > 0) {
          passage.headerStart += base;
          passage.headerEnd += base;
        }
        passage.topic = sheet ?? heading ?? '';
        yield passage;
      }
    }
  }
}
