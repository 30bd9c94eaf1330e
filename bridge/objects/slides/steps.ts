// An agent's edits, by the numbers that it read, as steps that can land or wait each by itself.
import { diffArrays } from 'diff';
import { messageOf } from '../../../core/errors.ts';
import { parseBody, type Block, type Deck, type Slide } from './deck.ts';

export interface SlideEdit {
  op: 'add' | 'replace' | 'remove' | 'move';
  at?: string;
  to?: string;
  text?: string;
}

/** Takes things out, and puts things in after a place. A place stays where it was, whatever becomes of what stood there. */
export interface Step {
  takes: (Block | Slide)[];
  /** After an element, or at the top of a slide. */
  elements?: { after: Block | Slide; blocks: Block[] };
  /** After a slide, or at the start. */
  slides?: { after: Slide | undefined; slides: Slide[] };
  /** Whether it puts one element in the place of one. */
  isSwap?: boolean;
}

/** With no `slide`, the start of the deck. `isInside` with no `element` is the top of the slide. */
interface Place {
  slide?: Slide;
  element?: Block;
  isInside: boolean;
}

/** How many differences between two slides are looked for before one simply replaces the other. */
const DIFFERENCES = 500;

export function stepsOf(deck: Deck, edits: SlideEdit[]): Step[] {
  const taken = new Set<Block | Slide>();
  const closed = new Set<Slide>();
  const entered = new Set<Slide>();
  return edits.flatMap((edit, index) => {
    try {
      const { op, at, to } = edit;
      if (op !== 'add' && !at) throw new Error(`${op} needs at: a slide such as "2", or an element such as "2.3"`);
      if (op === 'move' && !to)
        throw new Error('move needs to: what it is to follow, such as "3", "0", "3.1" or "3.0"');
      const place = placeOf(deck, at || (op === 'add' && to) || String(deck.slides.length));
      const target = op === 'move' ? placeOf(deck, to ?? '') : place;
      const subject = place.isInside ? place.element : place.slide;
      if (op !== 'add') {
        if (!subject) throw new Error(`there is no ${at}; numbers start at 1`);
        if (taken.has(subject)) throw new Error(`an earlier edit changes ${at} too; numbers are those that you read`);
        taken.add(subject);
      }
      if (target.slide && (target.isInside || (op === 'move' && place.isInside))) entered.add(target.slide);
      if (place.slide && !place.isInside && (op === 'remove' || op === 'replace')) closed.add(place.slide);
      if ([place, target].some(({ slide }) => slide && closed.has(slide) && entered.has(slide)))
        throw new Error('one edit changes a slide that another replaces or removes');
      return stepsFor(deck, edit, place, target);
    } catch (error) {
      throw new Error(`edits.${index}: ${messageOf(error)}.`, { cause: error });
    }
  });
}

function stepsFor(deck: Deck, { op, text }: SlideEdit, place: Place, target: Place): Step[] {
  const { slide, element, isInside } = place;
  if (op === 'remove') return [{ takes: [element ?? slide ?? []].flat() }];
  if (op === 'move' && element) {
    // An element that is moved to a slide goes to its end.
    const after = target.isInside ? target.element : target.slide?.elements.at(-1);
    if (!target.slide) throw new Error('an element can only move into a slide; "1.0" is the top of the first');
    return [{ takes: [element], elements: { after: after ?? target.slide, blocks: [element] } }];
  }
  if (op === 'move' && slide) {
    if (target.isInside) throw new Error('a slide can only move after a slide, such as "3", or to the start, "0"');
    return [{ takes: [slide], slides: { after: target.slide, slides: [slide] } }];
  }

  const fresh = parseBody((text ?? '').replace(/\r\n?|\n/g, deck.lineEnd)).slides.filter(
    ({ elements }) => elements.length > 0,
  );
  const [first, ...more] = fresh;
  if (!first) throw new Error(`${op} needs text, in Markdown`);
  if (slide && isInside) {
    if (more.length > 0) throw new Error('the text has a line of ---, which starts a slide; give at as a slide');
    return op === 'replace' && element
      ? rewrite(slide.elements[slide.elements.indexOf(element) - 1] ?? slide, [element], first.elements)
      : [{ takes: [], elements: { after: element ?? slide, blocks: first.elements } }];
  }
  if (slide && op === 'replace') {
    const rest = more.length > 0 ? [{ takes: [], slides: { after: slide, slides: more } }] : [];
    return [...rewrite(slide, slide.elements, first.elements), ...rest];
  }
  // An empty note is one empty slide, which the first new one replaces.
  const isBlank = deck.slides.length === 1 && deck.slides[0]?.elements.length === 0;
  return [{ takes: isBlank ? deck.slides : [], slides: { after: slide, slides: fresh } }];
}

/** `start` is the place above `old`. Only what differs is touched, so a person's element that is given back as it was is no suggestion. */
function rewrite(start: Block | Slide, old: Block[], fresh: Block[]): Step[] {
  const [before, wanted] = [old, fresh].map((blocks) => blocks.map(({ text }) => text));
  const parts = diffArrays(before ?? [], wanted ?? [], { maxEditLength: DIFFERENCES }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: fresh.length },
  ];
  const steps: Step[] = [];
  let [oldAt, freshAt] = [0, 0];
  let [takes, blocks]: [Block[], Block[]] = [[], []];
  const flush = () => {
    const put = (place: Block | Slide, own: Block[]) => ({ after: place, blocks: own });
    if (takes.length === blocks.length)
      takes.forEach((one, at) =>
        steps.push({ takes: [one], elements: put(one, blocks.slice(at, at + 1)), isSwap: true }),
      );
    else steps.push({ takes, elements: put(old[oldAt - 1] ?? start, blocks) });
    [takes, blocks] = [[], []];
  };
  for (const { added, removed, count } of parts) {
    if (added) blocks = fresh.slice(freshAt, freshAt + count);
    else if (removed) takes = old.slice(oldAt, oldAt + count);
    else flush();
    if (!added) oldAt += count;
    if (!removed) freshAt += count;
  }
  flush();
  return steps;
}

function placeOf({ slides }: Deck, given: string): Place {
  const [, outer, inner] = /^(\d+)(?:\.(\d+))?$/.exec(given.trim()) ?? [];
  if (outer === undefined) throw new Error(`"${given}" is no place; give a slide, "2", or an element, "2.3"`);
  const slide = slides[Number(outer) - 1];
  if (!slide && (Number(outer) > 0 || inner !== undefined))
    throw new Error(`there is no slide ${outer}; the slides are 1 to ${slides.length}`);
  const element = slide?.elements[Number(inner) - 1];
  if (!element && Number(inner) > 0)
    throw new Error(`there is no ${given}; slide ${outer} has ${slide?.elements.length} elements`);
  return { slide, element, isInside: inner !== undefined };
}
