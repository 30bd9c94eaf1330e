// Creating, reading and editing a deck, as pure functions of its text.
import { oneLine } from '../../../core/text.ts';
import { parseNote, setProperty, splitNote } from '../../vault/frontmatter.ts';
import type { Plan } from '../changes.ts';
import { withContent } from '../doc/template.ts';
import { parseDeck, type Block, type Deck } from './deck.ts';
import { marksOf } from './marks.ts';
import { stepsOf, type SlideEdit, type Step } from './steps.ts';
import { writeDeck } from './write.ts';

type IsMarked = (mark: string) => boolean;

const HELP = `[slide.element kind], then its Markdown. * marks a person's: a change to it is a suggestion.
In edit_live_slides all numbers are these, whatever the call's other edits do. "0" is before the first slide, and "2.0" the top of slide 2.`;

/** The content's slides follow the template's. */
export function planNewDeck(title: string, given: string, template = ''): Plan & { titles: string[] } {
  // A line of --- before the first slide would open the properties.
  const hasProperties = Object.keys(parseNote(given).properties).length > 0;
  const content = hasProperties ? given : given.replace(/^\s*---[\t ]*\r?\n\s*/, '');
  let note = content.trim() === '' ? `# ${oneLine(title)}` : content;
  if (template.trim() !== '') {
    const { lineEnd, slides } = parseDeck(template);
    const isOpen = splitNote(content).body.trim() !== '' && slides.at(-1)?.elements.length !== 0;
    const rule = isOpen ? ['', '', '---', '', ''].join(lineEnd) : '';
    note = withContent(rule ? template.trimEnd() + rule : template, content);
  }
  const text = setProperty(note, 'type', 'slides').replace(/(?<![\r\n])$/, '\n');
  const { slides } = parseDeck(text);
  return { text, marks: [...marksOf(slides).values()].flat(), titles: slides.map(({ elements }) => titleOf(elements)) };
}

export function showDeck(text: string, isMarked: IsMarked): string {
  const deck = parseDeck(text);
  const peoples = peoplesIn(deck, isMarked);
  const star = (one: object) => (peoples.has(one) ? '*' : '');
  const slides = deck.slides.map((slide, outer) => [
    `\n[${outer + 1} slide${star(slide)}]`,
    ...slide.elements.map((block, inner) => {
      const label = `[${outer + 1}.${inner + 1} ${block.kind}${star(block)}]`;
      return label + (/[\r\n]|^\s/.test(block.text) ? '\n' : ' ') + block.text.replace(/\r\n?/g, '\n');
    }),
  ]);
  return [HELP, ...slides.flat()].join('\n');
}

/** `titles` names the slides as they are once the direct part is written. */
export function planDeck(text: string, edits: SlideEdit[], isMarked: IsMarked): Plan & { titles: string[] } {
  const deck = parseDeck(text);
  const peoples = peoplesIn(deck, isMarked);
  const steps = stepsOf(deck, edits);
  const whole = writeDeck(deck, steps);
  if (!whole) {
    throw new Error(
      'Markdown would join that with what is around it, so nothing was changed. Close every code block and %% comment, do not indent the text, and leave something on the first slide.',
    );
  }

  const isBlank = text.slice(deck.head.length).trim() === '';
  const mayLand = ({ takes }: Step) => isBlank || !takes.some((one) => peoples.has(one));
  const direct = steps.every(mayLand) ? whole : writeDeck(deck, steps.filter(mayLand));
  const slides = direct?.slides ?? deck.slides.map((slide) => ({ slide, elements: slide.elements }));
  const theirs = new Set<object>(slides.filter(({ slide }) => peoples.has(slide)));
  return {
    text: whole.text,
    direct: direct?.text ?? text,
    why: direct === whole ? undefined : 'It changes slides or elements that a person wrote, changed or moved.',
    marks: [...marksOf(slides)].flatMap(([one, marks]) => (peoples.has(one) || theirs.has(one) ? [] : marks)),
    titles: slides.map(({ elements }) => titleOf(elements)),
  };
}

/** A slide that holds a person's element is a person's too. */
function peoplesIn({ slides }: Deck, isMarked: IsMarked): Set<object> {
  const peoples = new Set<object>();
  for (const [one, marks] of marksOf(slides)) if (!marks.some(isMarked)) peoples.add(one);
  for (const slide of slides) if (slide.elements.some((block) => peoples.has(block))) peoples.add(slide);
  return peoples;
}

function titleOf([first]: Block[]): string {
  return oneLine(first?.text.slice(0, 200).replace(/^#+ /, '') ?? '', 30);
}
