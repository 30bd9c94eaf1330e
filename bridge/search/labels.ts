// A note's tags, as Obsidian reads them.
import { outsideCode } from '../../core/code-spans.ts';
import { splitNote } from '../vault/frontmatter.ts';

/** The `tags` property with the lines that continue it. The YAML is not parsed: one typing error would hide them. */
const TAGS = /^["']?tags?["']?[\t ]*:(.*(?:\r?\n[\t -].*)*)/gim;
const TAG = /[\p{L}\p{M}\p{N}\p{Extended_Pictographic}_][\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/-]*/gu;
const INLINE_TAG = /#(?<!\S#)([\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/-]+)/gu;

/** The tags in a note's properties and text, without `#`. A number is no tag. */
export function labelsOf(text: string): { tags: string[] } {
  const { yaml = '', body } = splitNote(text);
  return { tags: [...new Set([...listedTags(yaml), ...inlineTags(body)])] };
}

/** The tags in frontmatter. */
export function listedTags(yaml: string): string[] {
  return [...yaml.matchAll(TAGS)]
    .flatMap(([, value = '']) => value.replace(/\s#\s.*/g, '').match(TAG) ?? [])
    .filter(isTag);
}

/** The tags in Markdown, outside its code. */
export function inlineTags(text: string): string[] {
  if (text.search(INLINE_TAG) < 0) return [];
  return [...outsideCode(text).matchAll(INLINE_TAG)].map(([, tag = '']) => tag).filter(isTag);
}

function isTag(word: string): boolean {
  return !/^\d+$/.test(word);
}
