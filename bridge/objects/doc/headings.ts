import { findComments } from '../../../core/comments.ts';
import { fold } from '../../../core/paths.ts';
import { oneLine } from '../../../core/text.ts';
import { sectionsOf, type Range } from '../../search/sections.ts';
import { lineNumber, startOfBody, startOfLine, startOfNextLine } from './lines.ts';

const HEADINGS_NAMED = 40;

/** A heading, with all up to the next one of its level or above. */
export interface Section extends Range {
  /** Its heading's text, last, and those of the headings above it. */
  trail: string[];
  /** Where the text under the heading starts. */
  body: number;
}

/** In the note's order. Code, comments and properties hold no headings. */
export function sectionsIn(text: string): Section[] {
  const sections: Section[] = [];
  const open: { heading: Range; section: Section }[] = [];
  for (const { headings } of sectionsOf(withBlankComments(text), startOfBody(text))) {
    for (const [depth, heading] of headings.entries()) {
      if (open[depth]?.heading === heading) continue;
      const start = startOfLine(text, heading.start);
      for (const { section } of open.splice(depth)) section.end = start;
      const next = startOfNextLine(text, heading.end);
      const isUnderlined = !text.slice(start, heading.start).includes('#');
      const trail = [...(open.at(-1)?.section.trail ?? []), text.slice(heading.start, heading.end)];
      const section = { trail, start, body: isUnderlined ? startOfNextLine(text, next) : next, end: text.length };
      sections.push(section);
      open.push({ heading, section });
    }
  }
  return sections;
}

/** The one section that `Costs`, `## Costs` or `Trip#Costs` means. Letter case and punctuation count only in a tie. */
export function findSection(text: string, given: string): Section {
  const sections = sectionsIn(text);
  const [, hashes = '', name = ''] = /^(#*)\s*([^]*)$/.exec(given.trim()) ?? [];
  const loose = (heading = '') => fold(heading).replace(/[^\p{L}\p{N}]+/gu, '') || heading;
  const steps = name.split(/#| > /).map(loose);
  const isBelow = ({ trail }: Section) => {
    const left = steps.slice(0, -1);
    for (const above of trail.slice(0, -1)) if (loose(above) === left[0]) left.shift();
    return left.length === 0 && loose(trail.at(-1)) === steps.at(-1);
  };
  const tests = [
    ({ trail, start }: Section) => trail.at(-1) === name && hashes !== '' && text.startsWith(`${hashes} `, start),
    ({ trail }: Section) => trail.at(-1) === name,
    isBelow,
    ({ trail }: Section) => loose(trail.at(-1)) === loose(name),
  ];
  for (const test of tests) {
    const [section, ...others] = sections.filter(test);
    if (!section) continue;
    if (others.length === 0) return section;
    const places = [section, ...others.slice(0, 4)].map(
      ({ trail, start }) => `line ${lineNumber(text, start)} (${trail.join('#')})`,
    );
    throw new Error(`several headings match: ${places.join(', ')}. Name one as Parent#Heading, or use find.`);
  }
  const names = sections.slice(0, HEADINGS_NAMED).map(({ trail }) => oneLine(trail.at(-1) ?? '', 80));
  const known = names.length > 0 ? `It has: ${names.join('; ')}` : 'It has no headings';
  throw new Error(`the note has no heading ${oneLine(name, 80)}. ${known}. To add one, append it.`);
}

/** The same offsets, with nothing in a comment that could be taken for a heading or a fence. */
function withBlankComments(text: string): string {
  let [blanked, from] = ['', 0];
  for (const { start, end } of findComments(text)) {
    blanked += text.slice(from, start) + text.slice(start, end).replace(/[#`~=-]/g, '.');
    from = end;
  }
  return blanked + text.slice(from);
}
