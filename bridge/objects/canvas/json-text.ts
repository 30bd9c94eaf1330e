// Changes to valid JSON text that leave every other byte as it is, and write new parts in the manner of the old.

export interface Span {
  start: number;
  end: number;
}

/** An array's element, or an object's `"key": value`. */
interface Member extends Span {
  valueStart: number;
}

export interface Container extends Span {
  members: Member[];
}

/** A member that stays or replaces the one at `at`, or a new one. */
export interface Piece {
  at?: number;
  text: string;
}

/** The white space that goes before a container's first member, between two, and after the last. */
export interface Spacing {
  first: string;
  between: string;
  last: string;
}

/** The members of the array or object that opens at `start`. */
export function containerAt(text: string, start = 0): Container {
  const members: Member[] = [];
  let [depth, from, value] = [0, start + 1, start + 1];
  const skip = (at: number) => {
    while (text.charCodeAt(at) <= 32) at++;
    return at;
  };
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') while (text[++at] !== '"') at += text[at] === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    else if (character === ':' && depth === 1) value = at + 1;
    if (depth > 1 || (depth === 1 && character !== ',')) continue;
    let end = at;
    while (text.charCodeAt(end - 1) <= 32) end--;
    if (end > from) members.push({ start: skip(from), valueStart: skip(value), end });
    if (depth === 0) return { start, end: at + 1, members };
    from = value = at + 1;
  }
  throw new Error('The JSON is not closed.');
}

export function spacingOf(text: string, { start, end, members }: Container): Spacing | undefined {
  const [one, two] = members;
  if (!one) return undefined;
  const first = text.slice(start + 1, one.start);
  const between = two ? text.slice(one.end, two.start) : `,${first}`;
  return { first, between, last: text.slice(members.at(-1)?.end, end - 1) };
}

/** The container's text with `pieces` as its members. `fresh` is for one that had none. */
export function refill(text: string, container: Container, pieces: Piece[], fresh: Spacing): string {
  const { start, end, members } = container;
  if (pieces.length === 0)
    return members.length === 0 ? text.slice(start, end) : text.charAt(start) + text.charAt(end - 1);
  const { first, between, last } = spacingOf(text, container) ?? fresh;
  const parts = pieces.map(({ at = 0, text: piece }, index) => {
    const [above, own] = [members[at - 1], members[at]];
    return (index === 0 ? first : above && own ? text.slice(above.end, own.start) : between) + piece;
  });
  return text.charAt(start) + parts.join('') + last + text.charAt(end - 1);
}

export function keyOf(text: string, { start, valueStart }: Member): string {
  return String(JSON.parse(text.slice(start, text.lastIndexOf(':', valueStart))));
}

/** The colon of an object's first member, with its spaces. */
export function colonOf(text: string, { members: [first] }: Container): string {
  return (first && /\s*:\s*$/.exec(text.slice(first.start, first.valueStart))?.[0]) ?? ':';
}

export const TIGHT: Spacing = { first: '', between: ',', last: '' };

/** An object's text with some values, given as JSON, set. Undefined removes a key. */
export function setMembers(text: string, values: Map<string, string | undefined>, fresh = TIGHT): string {
  const object = containerAt(text);
  const keys = object.members.map((member) => keyOf(text, member));
  const pieces: Piece[] = object.members.flatMap((member, at) => {
    const key = keys[at] ?? '';
    const value = values.has(key) ? values.get(key) : text.slice(member.valueStart, member.end);
    return value === undefined ? [] : { at, text: text.slice(member.start, member.valueStart) + value };
  });
  for (const [key, value] of values) {
    if (value !== undefined && !keys.includes(key))
      pieces.push({ text: JSON.stringify(key) + colonOf(text, object) + value });
  }
  return refill(text, object, pieces, fresh);
}
