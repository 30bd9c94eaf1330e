// Obsidian's additions to Markdown, found in the parser's tree.
import type { Blockquote, PhrasingContent, RootContent } from 'mdast';

export interface Highlight {
  type: 'highlight';
  children: RootContent[];
}

const text = (value: string) => ({ type: 'text' as const, value });

/** Groups what stands between `==` and `==`. As with emphasis, a mark that has a space on its inner side is text. */
export function withHighlights(siblings: RootContent[]): (RootContent | Highlight)[] {
  const nodes = siblings.flatMap<RootContent>((node) =>
    node.type === 'text' && node.value.includes('==')
      ? node.value
          .split(/(={2,})/)
          .filter(Boolean)
          .map(text)
      : node,
  );
  const touches = (node: RootContent | undefined, space: RegExp) =>
    node && !(node.type === 'text' && space.test(node.value));
  const grouped: (RootContent | Highlight)[] = [];
  let open: { place: number; length: number } | undefined;
  for (const [place, node] of nodes.entries()) {
    const isMark = node.type === 'text' && node.value === '==';
    if (isMark && open && touches(nodes[place - 1], /\s$/)) {
      grouped.length = open.length;
      grouped.push({ type: 'highlight', children: nodes.slice(open.place + 1, place) });
      open = undefined;
      continue;
    }
    if (isMark && touches(nodes[place + 1], /^\s/)) open = { place, length: grouped.length };
    grouped.push(node);
  }
  return grouped;
}

/** The parts of a quote that starts with `[!type]`. The title is the rest of that line. */
export function calloutOf({ children: [first, ...blocks] }: Blockquote) {
  const [lead, ...others] = first?.type === 'paragraph' ? first.children : [];
  if (lead?.type !== 'text') return undefined;
  const [marker, name = '', fold = ''] = /^\[!([^\]|\n]{1,100})(?:\|[^\]\n]*)?\]([+-]?)[\t ]*/.exec(lead.value) ?? [];
  if (marker === undefined) return undefined;

  const inline: PhrasingContent[] = [text(lead.value.slice(marker.length)), ...others];
  const found = inline.findIndex(
    (node) => node.type === 'break' || (node.type === 'text' && node.value.includes('\n')),
  );
  const place = found < 0 ? inline.length : found;
  const broken = inline[place];
  const [end = '', ...lines] = broken?.type === 'text' ? broken.value.split('\n') : [];
  const isFilled = (node: PhrasingContent) => node.type !== 'text' || node.value !== '';
  const title = [...inline.slice(0, place), text(end.trimEnd())].filter(isFilled);
  const rest = [text(lines.join('\n')), ...inline.slice(place + 1)].filter(isFilled);
  const type = name.trim().toLowerCase();
  const body: RootContent[] = rest.length > 0 ? [{ type: 'paragraph', children: rest }, ...blocks] : blocks;
  return { type, fold, title: title.length > 0 ? title : [text(type.charAt(0).toUpperCase() + type.slice(1))], body };
}
