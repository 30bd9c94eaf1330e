/**
 * A bit for each dimension of each vector: whether it lies above the centre. That is a 32nd of the vector's size, and
 * enough to find the few that are worth reading in full.
 */
export class Sketches {
  readonly #centre: Float32Array;
  /** In 32-bit words. */
  readonly #width: number;
  #words = new Int32Array(0);

  constructor(centre: Float32Array) {
    this.#centre = centre;
    this.#width = Math.ceil(centre.length / 32);
  }

  /** Makes room for this many rows. */
  reserve(rows: number): void {
    if (rows * this.#width <= this.#words.length) return;
    const longer = new Int32Array(Math.ceil(rows * 1.25) * this.#width);
    longer.set(this.#words);
    this.#words = longer;
  }

  /** The vector is `values` times `scale`. */
  set(row: number, values: Int8Array, scale: number): void {
    const centre = this.#centre;
    for (let word = 0; word < this.#width; word++) {
      let bits = 0;
      for (let at = word * 32, end = Math.min(at + 32, centre.length); at < end; at++) {
        bits |= Number((values[at] ?? 0) * scale > (centre[at] ?? 0)) << at;
      }
      this.#words[row * this.#width + word] = bits;
    }
  }

  /** Gives a function whose order of rows is near that of their cosines with `query`. */
  estimator(query: Float32Array): (row: number) => number {
    const [words, width] = [this.#words, this.#width];
    // For each byte of a sketch, what each of its 256 values adds.
    const sums = new Float32Array(width * 1024);
    for (let at = 0; at < width * 32; at++) {
      const [table, bit] = [(at >> 3) * 256, 1 << (at & 7)];
      const weight = query[at] ?? 0;
      for (let lower = 0; lower < bit; lower++) sums[table + bit + lower] = (sums[table + lower] ?? 0) + weight;
    }
    return (row) => {
      let sum = 0;
      for (let at = row * width, table = 0; table < sums.length; at++, table += 1024) {
        const bits = words[at] ?? 0;
        sum +=
          (sums[table + (bits & 255)] ?? 0) +
          (sums[table + 256 + ((bits >>> 8) & 255)] ?? 0) +
          (sums[table + 512 + ((bits >>> 16) & 255)] ?? 0) +
          (sums[table + 768 + (bits >>> 24)] ?? 0);
      }
      return sum;
    };
  }
}
