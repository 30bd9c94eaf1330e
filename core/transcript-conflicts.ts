// A transcript that holds git's conflict markers: each side is read whole, and the two are joined by message id.
import { sidesOf, textOf, type Line } from './conflict-markers.ts';
import { timeOfId } from './message-id.ts';
import type { Message } from './message.ts';
import type { Block } from './transcript.ts';

interface Found extends Block {
  /** Where its header starts, and the earliest marker that is needed to read on from there. */
  header: number;
  opening: number;
}

/** Sorted by their ends. Blocks may overlap, since the sides may share lines. */
export function blocksOfBothSides(text: string, parse: (text: string) => Block[]): Block[] {
  const found = sidesOf(text).flatMap((lines) => locate(lines, parse(textOf(lines))));
  const dated = new Map(
    found.flatMap(({ header, message }) => (message && isDated(message) ? [[header, message]] : [])),
  );
  const whole = new Set(found.flatMap(({ header, message }) => (message ? header : [])));
  const kept = new Map<string | number, Found>();
  for (const block of found) {
    const { header, message } = block;
    if (!message) {
      if (!whole.has(header)) kept.set(header, block);
      continue;
    }
    // Where one side put a new message in the place of a deleted one, git may leave only their ids in conflict.
    if (!isDated(message) && dated.get(header)?.text === message.text) continue;
    const twin = kept.get(message.id);
    kept.set(message.id, twin ? joined(twin, block, message) : block);
  }
  return [...kept.values()].map(({ start, end, message }) => ({ start, end, message })).sort((a, b) => a.end - b.end);
}

/** Turns offsets in one side's text into offsets in the file. */
function locate(lines: Line[], blocks: Block[]): Found[] {
  let [index, offset] = [0, 0];
  const seek = (to: number) => {
    for (let line = lines[index]; line && lines[index + 1] && offset + line.text.length <= to; line = lines[++index])
      offset += line.text.length;
    return { at: (lines[index]?.start ?? 0) + to - offset, hunk: lines[index]?.hunk };
  };
  return blocks.map(({ start, end, message }) => {
    const [first, last] = [seek(start), seek(end)];
    const opening = first.hunk ?? first.at;
    const isUnbroken = last.at - first.at === end - start;
    return { start: isUnbroken ? first.at : opening, end: last.at, message, header: first.at, opening };
  });
}

/** One message that both sides have. Where they word it differently, it holds the lines of both. */
function joined(first: Found, second: Found, theirs: Message): Found {
  const ours = first.message;
  if (!ours || ours.text === theirs.text) return isDated(theirs) && ours && !isDated(ours) ? second : first;
  const [a, b] = [ours.text.split('\n'), theirs.text.split('\n')];
  const shortest = Math.min(a.length, b.length);
  let [above, below] = [0, 0];
  while (above < shortest && a[above] === b[above]) above++;
  while (above + below < shortest && a.at(-1 - below) === b.at(-1 - below)) below++;
  const text = [...a.slice(0, a.length - below), ...b.slice(above)].join('\n');
  const opening = Math.min(first.opening, second.opening);
  const message = { ...(isDated(theirs) && !isDated(ours) ? theirs : ours), text };
  return { ...first, start: opening, opening, end: Math.max(first.end, second.end), message };
}

/** Whether the header's instant, which is cut to the second, is that of the id. */
function isDated({ id, meta }: Message): boolean {
  return Math.abs(timeOfId(id) - Date.parse(meta.at)) < 1000;
}
