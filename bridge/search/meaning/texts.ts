import { hash } from 'node:crypto';

/** Models read only a text's start, and a server charges for all of it. */
const MOST_CHARACTERS = 2000;
/** Comments, HTML tags and addresses say little, and take many tokens. */
const NOISE = /%%[^]*?%%|<!--[^]*?-->|<\/?[a-z][^<>]*>|\bhttps?:\/\/[^\s)>]*/gi;

/** What is embedded of a passage. The note's name is left to the keywords, so that a rename changes no vector. */
export function textOf({ heading, text }: { heading?: string; text: string }): string {
  const whole = heading === undefined || text.includes(heading) ? text : `${heading}\n${text}`;
  // Servers refuse an empty text.
  return whole.slice(0, MOST_CHARACTERS).replace(NOISE, ' ').replace(/\s+/g, ' ').trim().normalize() || '.';
}

/** What a text is known by: 48 bits of its SHA-256. */
export function keyOf(text: string): number {
  return parseInt(hash('sha256', text).slice(0, 12), 16);
}
