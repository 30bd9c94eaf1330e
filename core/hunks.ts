// A change as parts that carry their own surroundings, so that each can be found again in a text that has moved on.
import * as z from 'zod';
import { mergeWords } from './word-merge.ts';

/** A hunk has this many lines on each side. Fewer mean that the file starts or ends there. */
export const CONTEXT_LINES = 3;
/** How far from its place a line of the surroundings still vouches for it. */
const NEAR_LINES = 12;
/** A stretch that has grown by more is not merged. */
const GROWTH_LINES = 200;

/** With their ends. */
const lines = z.array(z.string());

export const hunkSchema = z.object({
  /** Where `before` began, from 1. */
  line: z.number(),
  above: lines,
  before: lines,
  after: lines,
  below: lines,
});
export type Hunk = z.infer<typeof hunkSchema>;

export type Placed =
  /** `lines` take the place of those from `from` up to `to`, counted from 0. */
  | { state: 'clean'; from: number; to: number; lines: string[] }
  | { state: 'applied' }
  /** `current` stands where `before` stood, if that place can be told. */
  | { state: 'conflict'; current?: string };

export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** A three-way merge of each hunk with `text`. Where both changed the same lines, it goes word by word. */
export function placeHunks(text: string, hunks: Hunk[], path: string): Placed[] {
  const file = new Lines(text.replace(/^\uFEFF/, ''));
  let taken: { from: number; to: number }[] = [];
  return hunks.map((hunk) => {
    const placed = place(file, hunk, path);
    if (placed.state !== 'clean') return placed;
    const { from, to } = placed;
    if (taken.some((other) => from < other.to && other.from < to)) return { state: 'conflict' };
    taken = [...taken.slice(-NEAR_LINES), placed];
    return placed;
  });
}

/** With `adaptsEnds`, new lines end as the file's do: a suggestion's own ends do not survive git. */
export function applyPlaced(text: string, placed: Placed[], { adaptsEnds = false } = {}): string {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const old = linesOf(text.slice(bom.length));
  const endAt = (line: number) => ((old[line]?.endsWith('\n') ? old[line] : old[0])?.endsWith('\r\n') ? '\r\n' : '\n');
  const pieces: string[] = [];
  let next = 0;
  for (const { from, to, lines } of placed.filter((one) => one.state === 'clean').sort((a, b) => a.from - b.from)) {
    if (from < next) throw new Error('Two parts of the change fall on the same lines.');
    const added = lines.join('');
    pieces.push(old.slice(next, from).join(''), adaptsEnds ? added.replace(/\r?\n/g, endAt(from)) : added);
    next = to;
  }
  const filled = [...pieces, old.slice(next).join('')].filter((piece) => piece !== '');
  // What was the file's last line may no longer be.
  return (
    bom +
    filled.map((piece, at) => (at < filled.length - 1 && !piece.endsWith('\n') ? piece + endAt(0) : piece)).join('')
  );
}

function place(file: Lines, hunk: Hunk, path: string): Placed {
  const { above, before, after, below } = hunk;
  const clean = (from: number): Placed => ({ state: 'clean', from, to: from + before.length, lines: after });
  const whole = (middle: string[]) =>
    file
      .find([...above, ...middle, ...below])
      .filter((at) => above.length >= CONTEXT_LINES || at === 0)
      .filter((at) => below.length >= CONTEXT_LINES || at + above.length + middle.length + below.length === file.length)
      .map((at) => at + above.length);
  const exact = whole(before);
  const at = exact.includes(hunk.line - 1) ? hunk.line - 1 : only(exact);
  if (at !== undefined) return clean(at);
  if (exact.length > 1) return { state: 'conflict' };
  if (whole(after).length > 0) return { state: 'applied' };

  // Something near it has changed. The stretch that it stood in is what lies between what is left of its surroundings.
  const [from, to] = [startOf(file, above), endOf(file, below)];
  const stretch =
    from !== undefined && to !== undefined && from <= to && to - from <= before.length + GROWTH_LINES
      ? { from, to }
      : undefined;
  const current = stretch && file.slice(stretch.from, stretch.to);
  const isHere = (start: number, middle: string[]) =>
    stretch ? start >= stretch.from && start + middle.length <= stretch.to : isVouchedFor(file, hunk, start, middle);
  const findHere = (middle: string[]) =>
    hasWords(middle) ? file.find(middle).filter((start) => isHere(start, middle)) : [];
  const [olds, news] = [findHere(before), findHere(after)];
  if (news.length > 0 && (olds.length === 0 || after.length > before.length)) return { state: 'applied' };
  const moved = only(olds);
  if (moved !== undefined) return clean(moved);
  if (!hasWords(before) && hasWords(after)) {
    const beside = from ?? (to === undefined ? undefined : to - before.length);
    if (beside !== undefined && file.holds(before, beside)) return clean(beside);
  }
  if (!stretch || current === undefined) return { state: 'conflict' };
  const merged = mergeWords(before.join(''), current, after.join(''), path);
  return merged === undefined ? { state: 'conflict', current } : { state: 'clean', ...stretch, lines: linesOf(merged) };
}

/** The line after `above`, found by as many of its last lines as are still there, once. */
function startOf(file: Lines, above: string[]): number | undefined {
  for (let part = above; hasWords(part); part = part.slice(1)) {
    const at = only(file.find(part));
    if (at !== undefined) return at + part.length;
  }
  return above.length < CONTEXT_LINES && file.holds(above, 0) ? above.length : undefined;
}

function endOf(file: Lines, below: string[]): number | undefined {
  for (let part = below; hasWords(part); part = part.slice(0, -1)) {
    const at = only(file.find(part));
    if (at !== undefined) return at;
  }
  const last = file.length - below.length;
  return below.length < CONTEXT_LINES && file.holds(below, last) ? last : undefined;
}

/** Whether lines found at `start` are the hunk's own, and not their twin elsewhere in the file. */
function isVouchedFor(file: Lines, { above, below }: Hunk, start: number, middle: string[]): boolean {
  const around = [...above, ...below].filter((line) => hasWords([line]));
  if (around.some((line) => keyOf(line) === keyOf(middle[0] ?? ''))) return false;
  const isNear = (at: number) => at >= start - NEAR_LINES && at < start + middle.length + NEAR_LINES;
  return around.some((line) => isNear(only(file.find([line])) ?? -Infinity));
}

function only(places: number[]): number | undefined {
  return places.length === 1 ? places[0] : undefined;
}

function hasWords(some: string[]): boolean {
  return some.some((line) => line.trim() !== '');
}

function keyOf(line: string): string {
  return line.slice(0, line.endsWith('\r\n') ? -2 : line.endsWith('\n') ? -1 : undefined);
}

/** A text's lines, which match whatever their ends. */
class Lines {
  readonly #lines: string[];
  readonly #places = new Map<string, number[]>();

  constructor(text: string) {
    this.#lines = linesOf(text);
    for (const [at, key] of this.#lines.map(keyOf).entries())
      if (!this.#places.get(key)?.push(at)) this.#places.set(key, [at]);
  }

  get length(): number {
    return this.#lines.length;
  }

  slice(from: number, to: number): string {
    return this.#lines.slice(from, to).join('');
  }

  holds(part: string[], at: number): boolean {
    const isInside = at >= 0 && at + part.length <= this.length;
    return isInside && part.every((line, offset) => keyOf(line) === keyOf(this.#lines[at + offset] ?? ''));
  }

  /** Each place where `part` starts. */
  find(part: string[]): number[] {
    if (part.length === 0) return [0];
    const placed = part.map((line, offset) => ({ offset, places: this.#places.get(keyOf(line)) ?? [] }));
    const { offset, places } = placed.reduce((rarest, one) =>
      one.places.length < rarest.places.length ? one : rarest,
    );
    return places.map((at) => at - offset).filter((at) => this.holds(part, at));
  }
}
