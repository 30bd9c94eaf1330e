// A canvas's text to its nodes and edges, and back.
import { parseCanvas, type Fields } from '../../documents/canvas.ts';
import { colonOf, containerAt, keyOf, refill, setMembers, spacingOf, TIGHT, type Span } from './json-text.ts';

/** A node or an edge, before and after an edit. A new one has no `was`, and a removed one no `now`. */
export interface Item {
  id: string;
  /** Its index in the file. */
  at?: number;
  was?: Fields;
  now?: Fields;
}

export interface Canvas {
  nodes: Item[];
  edges: Item[];
}

/** As Obsidian writes it. */
export const EMPTY_CANVAS = '{\n\t"nodes":[],\n\t"edges":[]\n}';

/** A field as text. Scripts write numbers for ids and colours. */
export function word(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function openCanvas(text: string): Canvas {
  const { nodes, edges } = parseCanvas(text);
  const itemOf = (fields: Fields, at: number): Item => ({ id: word(fields.id), at, was: fields, now: fields });
  return { nodes: nodes.map(itemOf), edges: edges.map(itemOf) };
}

export function isChanged({ was, now }: Item): boolean {
  return was !== now;
}

/** Sets fields; undefined removes one. An item that gains nothing stays unchanged. */
export function setFields(item: Item, fields: Fields): void {
  if (Object.entries(fields).every(([key, value]) => item.now?.[key] === value)) return;
  item.now = Object.fromEntries(Object.entries({ ...item.now, ...fields }).filter(([, value]) => value !== undefined));
}

/** `text`, from which the canvas was opened, with the items as they are now. */
export function saveCanvas(text: string, canvas: Canvas): string {
  if (!canvas.nodes.some(isChanged) && !canvas.edges.some(isChanged)) return text;
  if (text.trim() === '') return saveCanvas(text.replace(/[^\uFEFF]/g, '') + EMPTY_CANVAS, canvas);
  const root = containerAt(text, text.indexOf('{'));
  const [nodes, edges] = ['nodes', 'edges'].map((name) => {
    const member = root.members.findLast((one) => keyOf(text, one) === name);
    return member && text[member.valueStart] === '[' ? containerAt(text, member.valueStart) : undefined;
  });

  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const outer = spacingOf(text, root) ?? { first: `${lineEnd}\t`, between: `,${lineEnd}\t`, last: lineEnd };
  const deeper = outer.first + outer.first.replace(/^[^]*[\r\n]/, '');
  const fresh = { first: deeper, between: `,${deeper}`, last: outer.first };

  const values = new Map<string, string>();
  for (const [name, list] of [['nodes', nodes] as const, ['edges', edges] as const]) {
    if (!canvas[name].some(isChanged)) continue;
    const format = formatLike(text, list?.members[0] ?? nodes?.members[0] ?? edges?.members[0]);
    const pieces = canvas[name].flatMap(({ at, was, now }) => {
      if (!now) return [];
      const member = at === undefined ? undefined : list?.members[at];
      return { at, text: member && was ? patch(text.slice(member.start, member.end), was, now) : format(now) };
    });
    values.set(name, list ? refill(text, list, pieces, fresh) : refill('[]', containerAt('[]'), pieces, fresh));
  }
  return text.slice(0, root.start) + setMembers(text.slice(root.start, root.end), values, outer) + text.slice(root.end);
}

function patch(text: string, was: Fields, now: Fields): string {
  if (was === now) return text;
  const keys = Object.keys({ ...was, ...now }).filter((key) => was[key] !== now[key]);
  return setMembers(text, new Map(keys.map((key) => [key, JSON.stringify(now[key])])));
}

function formatLike(text: string, sample: Span | undefined): (fields: Fields) => string {
  const object = sample && containerAt(text, sample.start);
  const { first, between, last } = (object && spacingOf(text, object)) ?? TIGHT;
  const colon = object ? colonOf(text, object) : ':';
  return (fields) => {
    const members = Object.entries(fields).map(([key, value]) => JSON.stringify(key) + colon + JSON.stringify(value));
    return `{${first}${members.join(between)}${last}}`;
  };
}
