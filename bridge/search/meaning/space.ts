import type { Embedder, Habits } from '../../models/embedder.ts';

/** Texts with nothing in common. A model's vectors for them show what "unrelated" looks like to it. */
const LANDMARKS = [
  'Simmer the lentils for twenty minutes, then add salt.',
  'The function returns an error when the socket is closed.',
  'Thanks, see you on Thursday!',
  'Interest rates rose for the third quarter in a row.',
  'Glaciers carved the valley during the last ice age.',
  'She tuned her violin before the second movement.',
  'The goalkeeper was sent off just after half-time.',
  'Tenants must give notice in writing under clause four.',
];
/** One model gives vectors at least this alike on any hardware and at any precision. */
const SAME_MODEL = 0.95;

/**
 * One model's vectors. Models differ widely in how alike they make unrelated texts, and a server may put another model
 * behind the same name. The landmarks settle both, and owe nothing to the vault, so no note affects another's score.
 */
export class Space {
  readonly size: number;
  /** What all the model's vectors share. */
  readonly centre: Float32Array;
  readonly landmarks: Float32Array[];
  readonly #unrelated: number;

  constructor(landmarks: Float32Array[]) {
    this.landmarks = landmarks;
    this.size = landmarks[0]?.length ?? 0;
    this.centre = new Float32Array(this.size).map((_, at) => mean(landmarks.map((vector) => vector[at] ?? 0)));
    this.#unrelated = mean(landmarks.flatMap((a, at) => landmarks.slice(0, at).map((b) => dot(a, b))));
  }

  static async of(embedder: Embedder, { passagePrefix }: Habits, signal: AbortSignal): Promise<Space> {
    const texts = LANDMARKS.map((text) => passagePrefix + text);
    const space = new Space((await embedder.embed(texts, { urgent: true, signal })).map(unit));
    if (space.#unrelated < 0.999 && space.landmarks.every(({ length }) => length === space.size)) return space;
    throw new Error('The model does not tell texts apart. Choose one that is made for embeddings.');
  }

  /** Undoes `toBytes`. */
  static fromBytes(bytes: Uint8Array): Space {
    const numbers = new Float32Array(new Uint8Array(bytes).buffer);
    const size = numbers.length / LANDMARKS.length;
    return new Space(LANDMARKS.map((_, at) => numbers.subarray(at * size, (at + 1) * size)));
  }

  toBytes(): Buffer {
    return Buffer.concat(this.landmarks.map((vector) => new Uint8Array(vector.slice().buffer)));
  }

  isSame(other: Space): boolean {
    const likeness = this.landmarks.map((vector, at) => dot(vector, other.landmarks[at] ?? this.centre));
    return this.size === other.size && this.closeness(mean(likeness)) > SAME_MODEL;
  }

  /** A cosine on a scale from about 0, for unrelated texts, to 1. */
  closeness(cosine: number): number {
    return (cosine - this.#unrelated) / (1 - this.#unrelated);
  }
}

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
