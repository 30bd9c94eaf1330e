// Other plugins run code that they find in notes, and a remote image carries data out without a click. Text that we
// store is therefore defused: an invisible word joiner goes into each piece of syntax that could act. The rules do not
// depend on Obsidian's Markdown parser agreeing with any other, so they also mark some harmless text.

const MARK = '\u2060';

/** Code fences in these languages only get colours. Any other name may belong to a plugin that runs the block. */
export const PLAIN_LANGUAGES = new Set(
  `bash c c++ cpp cs csharp console css dart diff docker dockerfile elixir go graphql haskell html http ini java javascript
  js json jsonc jsonl jsx kotlin latex lua make makefile markdown md perl php plaintext powershell ps1 py python r rb rs ruby
  rust scala scss sh shell sql swift text toml ts tsx txt typescript xml yaml yml zsh`.split(/\s+/),
);

// In each pattern, the mark goes right after the match.

/** What acts even inside a code block. */
const ANYWHERE = [
  /%(?=%)/g, // a comment, which would swallow the next message's header
  /<(?=%)/g, // Templater
  /\$(?==)/g, // Dataview's inline JavaScript
];

/** What acts in prose. */
const IN_PROSE = [
  /<(?=[^\s\d=\u2060-])/g, // HTML, and Templater spelled with an escape
  /&(?=lt|#0*60|#x0*3c)/gi, // Templater spelled with an entity
  /(?:^|[`\r\n])(?:[^\S\r\n]|[>*+\d.)-])*(?==(?!=))/g, // Dataview's inline query, in a code span or block
  /\\(?=bbox|class|cssId|href|mmlToken|require|style|unicode)/g, // MathJax commands that take CSS or an address
  /\[(?=!(?:person|agent|schedule|subagent|event|notice)\])/gi, // a callout that looks like a message
  /^[\t >*+\d.)-]*\[(?:[^[\]\\]|\\[^]){0,999}\](?=:)/gm, // a link definition, which holds for the whole file
  /\^(?=[0-9a-z]{8}-[0-9a-z]{4}[\t ]*$)/gm, // a message's block id
];

const IMAGES = /!(?=\[)/g;
const IMAGES_BUT_EMBEDS = /!(?=\[)(?!\[\[[^[\]\\`<$\r\n]{1,1000}\]\](?![([]))/g;

/** What would show up in the person's own task and tag queries. */
const QUERYABLE = [
  /[-*+.)]\s[\s>]*\[(?=[^\]]\])/gu, // a task
  /(?<link>\[\[[^[\]\r\n]{1,1000}\]\])|(?:^|[^\p{L}\p{N}&/])#(?=[^\s#\u2060])/gu, // a tag, unless it is a link's heading
  /:(?=:\s)/g, // a Dataview field
];

/**
 * Makes `text` safe to keep in a note; `restore` gives it back exactly.
 * A person's own words keep their tags, tasks and embeds of vault files.
 */
export function defuse(text: string, author: 'person' | 'other' = 'other'): string {
  const prose = [...ANYWHERE, ...IN_PROSE, ...(author === 'person' ? [IMAGES_BUT_EMBEDS] : [IMAGES, ...QUERYABLE])];
  const places = new Set<number>();
  for (const { start, end, isCode } of stretches(text)) {
    const stretch = text.slice(start, end);
    const mark = (offset: number) => places.add(start + offset);
    for (const pattern of isCode ? [...ANYWHERE, /^\s*(?==(?!=))/g] : prose) {
      for (const match of stretch.matchAll(pattern)) if (!match.groups?.link) mark(match.index + match[0].length);
    }
    if (isCode) continue;
    for (const match of stretch.matchAll(/(?:`{3,}|~{3,})[\t ]*(?=([^\r\n]{0,40}))/g)) {
      const language = match[1]?.trimEnd() ?? '';
      if (language !== '' && !PLAIN_LANGUAGES.has(language)) mark(match.index + match[0].length);
    }
  }
  let defused = '';
  let from = 0;
  for (const place of [...[...places].sort((a, b) => a - b), text.length]) {
    defused += text.slice(from, place).replaceAll(MARK, MARK + MARK) + (place < text.length ? MARK : '');
    from = place;
  }
  return defused;
}

/** Undoes `defuse`: a lone mark goes, and a doubled one was the author's. */
export function restore(text: string): string {
  return text.includes(MARK) ? text.replace(/\u2060(\u2060?)/g, '$1') : text;
}

interface Stretch {
  start: number;
  end: number;
  isCode: boolean;
}

/**
 * Splits off the bodies of code blocks that every parser reads as code, so that code copied from the note is clean:
 * a plain fence at the margin, after a blank line. From the first fence or maths block of any other form, all is prose.
 */
export function stretches(text: string): Stretch[] {
  const found: Stretch[] = [];
  const fence = /```|~~~|\$\$/g;
  const block = /```([\w+]*)\n((?:(?!```|~~~)[^\r])*?\n)```(?=\n|$)/y;
  let start = 0;
  for (let match = fence.exec(text); match; match = fence.exec(text)) {
    block.lastIndex = match.index;
    const isSetApart = match.index === 0 || text.startsWith('\n\n', match.index - 2);
    const [whole, language = '', body = ''] = (isSetApart && block.exec(text)) || [];
    if (whole === undefined || (language !== '' && !PLAIN_LANGUAGES.has(language))) break;
    const bodyStart = match.index + language.length + 4;
    found.push(
      { start, end: bodyStart, isCode: false },
      { start: bodyStart, end: bodyStart + body.length, isCode: true },
    );
    start = bodyStart + body.length;
    fence.lastIndex = match.index + whole.length;
  }
  return [...found, { start, end: text.length, isCode: false }];
}
