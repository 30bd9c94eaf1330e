// The text of a deck after some steps. Blocks that were neighbours and still are keep the space between them.
import { ITEM, parseDeck, SEPARATOR, type Block, type Deck, type Slide } from './deck.ts';
import type { Step } from './steps.ts';

export interface Written {
  text: string;
  /** Each slide, old or new, with the elements that it now has. */
  slides: { slide: Slide; elements: Block[] }[];
}

/** Undefined when Markdown would read the result as other slides or elements than those meant. */
export function writeDeck(deck: Deck, steps: Step[]): Written | undefined {
  const taken = new Set(steps.flatMap(({ takes }) => takes));
  const newElements = new Map<Block | Slide, Block[]>();
  const newSlides = new Map<Slide | undefined, Slide[]>();
  /** The block whose spacing a new one takes over. */
  const replaced = new Map<Block, Block>();
  for (const { elements, slides, isSwap } of steps) {
    if (slides) newSlides.set(slides.after, [...(newSlides.get(slides.after) ?? []), ...slides.slides]);
    if (!elements) continue;
    const { after, blocks } = elements;
    const earlier = newElements.get(after) ?? [];
    newElements.set(after, isSwap ? [...blocks, ...earlier] : [...earlier, ...blocks]);
    if (isSwap && 'kind' in after && blocks[0]?.kind === after.kind) replaced.set(blocks[0], after);
  }
  const after = <T extends Block | Slide>(old: T[], added: (place: T) => T[] | undefined) =>
    old.flatMap((one) => [...(taken.has(one) ? [] : [one]), ...(added(one) ?? [])]);
  const slides = [...(newSlides.get(undefined) ?? []), ...after(deck.slides, (one) => newSlides.get(one))].map(
    (slide) => ({
      slide,
      elements: [...(newElements.get(slide) ?? []), ...after(slide.elements, (one) => newElements.get(one))],
    }),
  );
  if (slides.length === 0) slides.push({ slide: { elements: [] }, elements: [] });

  const separator = { kind: SEPARATOR, text: '---', gap: '' };
  const blocks = slides.flatMap(({ slide, elements }, index) =>
    index === 0 ? elements : [slide.separator ?? separator, ...elements],
  );
  const outline = (all: { elements: Block[] }[]) =>
    JSON.stringify(all.map(({ elements }) => elements.map(({ text }) => text)));
  // A replacement that runs into its neighbour is tried again with blank lines around it.
  for (const spacing of replaced.size > 0 ? [replaced, new Map<Block, Block>()] : [replaced]) {
    const text = join(deck, blocks, spacing);
    if (outline(parseDeck(text, deck.known).slides) === outline(slides)) return { text, slides };
  }
  return undefined;
}

function join({ head, tail, lineEnd, slides }: Deck, blocks: Block[], replaced: Map<Block, Block>): string {
  const blank = lineEnd + lineEnd;
  const below = new Map(slides.flatMap(({ elements }) => elements.map((block) => [block.above, block])));
  const gapBetween = (upper: Block, lower: Block) => {
    const [one, two] = [replaced.get(upper) ?? upper, replaced.get(lower) ?? lower];
    if (two.above === one) return two.gap;
    if (one.kind !== ITEM || two.kind !== ITEM) return blank;
    // A list stays as tight or as loose as it was.
    const sample = [below.get(one), one, two, below.get(two)].find(
      (item) => item?.kind === ITEM && item.above?.kind === ITEM,
    );
    return sample?.gap ?? lineEnd;
  };
  const body = blocks.map((block, at) => {
    const upper = blocks[at - 1];
    return (upper ? gapBetween(upper, block) : '') + block.text;
  });
  const wasBlank = slides.length === 1 && slides[0]?.elements.length === 0;
  if (!wasBlank || body.length === 0) return head + body.join('') + tail;
  return head + (head.trim() === '' || /[\r\n]$/.test(head) ? '' : lineEnd) + body.join('') + (tail || lineEnd);
}
