// Which slides and elements are agents'. One is, while it has the text that an agent gave it, as often as then, and
// keeps its number or either neighbour. So a person's edit takes only what they changed, copied or moved.
import { hash } from 'node:crypto';
import type { Block } from './deck.ts';

interface Outline {
  elements: Block[];
}

/** Each slide and element, with the marks of which it needs one. */
export function marksOf(slides: Outline[]): Map<Block | Outline, string[]> {
  const textOf = ({ text }: Block) => text.replace(/[\t ]*(?:\r\n?|\n|$)/g, '\n');
  const whole = slides.map((slide, at) => ({ key: slide, at: `${at}`, text: slide.elements.map(textOf).join('\n') }));
  const parts = slides.flatMap(({ elements }, outer) =>
    elements.map((block, inner) => ({ key: block, at: `${outer}.${inner}`, text: textOf(block) })),
  );
  return new Map<Block | Outline, string[]>([...rowMarks('slide', whole), ...rowMarks('element', parts)]);
}

function rowMarks<Key>(kind: string, row: { key: Key; at: string; text: string }[]): [Key, string[]][] {
  const counts = new Map<string, number>();
  for (const { text } of row) counts.set(text, (counts.get(text) ?? 0) + 1);
  return row.map(({ key, at, text }, index) => {
    const [above, below] = [row[index - 1], row[index + 1]];
    // An element that crosses into the next slide keeps its neighbours, but not on the same side of the line.
    const near = (other: typeof above) => [other?.text, other?.at.split('.')[0] === at.split('.')[0]];
    const places = [at, ['above', near(above)], ['below', near(below)]];
    const markOf = (place: unknown) => JSON.stringify([kind, text, counts.get(text), place]);
    return [key, places.map((place) => hash('sha1', markOf(place), 'base64url').slice(0, 16))];
  });
}
