import { setImmediate } from 'node:timers/promises';
import { RecordFile } from '../../device/record-file.ts';
import { Sketches } from './sketches.ts';
import { Space } from './space.ts';

/** A record is a text's key (64-bit float), a scale (32-bit float), and the vector in 8-bit steps of that scale. */
const SCALE_AT = 8;
const VALUES_AT = 12;

/** One model's vectors, by content. They stay on disk; memory holds their keys and sketches. A vector keeps its row. */
export class VectorCache {
  readonly space: Space;
  readonly path: string;
  readonly sketches: Sketches;
  readonly #file: RecordFile;
  readonly #rows = new Map<number, number>();
  #count = 0;

  private constructor(path: string, file: RecordFile) {
    this.path = path;
    this.#file = file;
    this.space = Space.fromBytes(file.header);
    this.sketches = new Sketches(this.space.centre);
  }

  /** It holds nothing until `catchUp`. Undefined when there is no usable file. */
  static open(path: string): VectorCache | undefined {
    const file = RecordFile.open(path);
    return file && new VectorCache(path, file);
  }

  static create(path: string, space: Space): Promise<void> {
    return RecordFile.write(path, space.toBytes(), VALUES_AT + space.size, []);
  }

  /** Rows in the file, used or not. */
  get count(): number {
    return this.#count;
  }

  get isGone(): boolean {
    return this.#file.isGone;
  }

  rowOf(key: number): number | undefined {
    return this.#rows.get(key);
  }

  /** Takes in what any process has added. */
  async catchUp(signal: AbortSignal): Promise<void> {
    this.sketches.reserve(this.#file.count);
    while (this.#takeStretch()) await setImmediate(undefined, { signal });
  }

  /** For the holder of the lock, once caught up. Vectors are of unit length, or empty for a text that has none. */
  add(vectors: Map<number, Float32Array>): void {
    const records = [...vectors].map(([key, vector]) => {
      const record = Buffer.alloc(VALUES_AT + this.space.size);
      const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 127;
      record.writeDoubleLE(key);
      record.writeFloatLE(scale, SCALE_AT);
      valuesOf(record).set(vector.map((value) => Math.round(value / scale)));
      return record;
    });
    this.#file.append(records);
    while (this.#takeStretch());
  }

  /** How close a row is to a unit vector, on the scale of `Space`. */
  closeness(row: number, query: Float32Array): number {
    const record = this.#file.read(row);
    if (!record) return 0;
    const values = valuesOf(record);
    let sum = 0;
    for (let at = 0; at < values.length; at++) sum += (values[at] ?? 0) * (query[at] ?? 0);
    return this.space.closeness(sum * record.readFloatLE(SCALE_AT));
  }

  /** For the holder of the lock. Writes the file anew with only these keys, after which this cache `isGone`. */
  keepOnly(keys: ReadonlySet<number>, signal: AbortSignal): Promise<void> {
    return RecordFile.write(this.path, this.#file.header, VALUES_AT + this.space.size, this.#recordsOf(keys, signal));
  }

  close(): void {
    this.#file.close();
  }

  *#recordsOf(keys: ReadonlySet<number>, signal: AbortSignal): Generator<Buffer[]> {
    for (let row = 0, stretch; (stretch = this.#file.readStretch(row)).length > 0; row += stretch.length) {
      signal.throwIfAborted();
      yield stretch.flatMap((record) => (record && keys.has(record.readDoubleLE()) ? [record] : []));
    }
    // Windows does not replace a file that is open.
    this.close();
  }

  #takeStretch(): boolean {
    const stretch = this.#file.readStretch(this.#count);
    this.sketches.reserve(this.#count + stretch.length);
    for (const record of stretch) {
      const row = this.#count++;
      if (!record) continue;
      this.#rows.set(record.readDoubleLE(), row);
      this.sketches.set(row, valuesOf(record), record.readFloatLE(SCALE_AT));
    }
    return stretch.length > 0;
  }
}

function valuesOf(record: Buffer): Int8Array {
  return new Int8Array(record.buffer, record.byteOffset + VALUES_AT, record.length - VALUES_AT);
}
