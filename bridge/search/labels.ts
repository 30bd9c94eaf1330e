// A note's tags, as Obsidian reads them.
import { outsideCode } from '../../core/code-spans.ts';
import { splitNote } from '../vault/frontmatter.ts';

/** The `tags` property with the lines that continue it. The YAML is not parsed: one typing error would hide them. */
const TAGS = /^["']?tags?["']?[\t ]*:(.*(?:\r?\n[\t -].*)*)/gim;
const TAG = /[\p{L}\p{M}\p{N}\p{Extended_Pictographic}_][\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/-]*/gu;
const INLINE_TAG = /(?<!\S)#([\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/-]+)/gu;

/** The tags in a note's properties and text, without `#`. A number is no tag. */
export function labelsOf(text: string): { tags: string[] } {
  const { yaml = '', body } = splitNote(text);
  const listed = [...yaml.matchAll(TAGS)].flatMap(([, value = '']) => value.replace(/\s#\s.*/g, '').match(TAG) ?? []);
  const inline = body.includes('#') ? [...outsideCode(body).matchAll(INLINE_TAG)].map(([, tag = '']) => tag) : [];
  return { tags: [...new Set([...listed, ...inline])].filter((tag) => !/^\d+$/.test(tag)) };
}
