/** What is being typed at the cursor, when it can be completed. */
export interface Trigger {
  kind: 'mention' | 'note' | 'tag' | 'command' | 'skill';
  query: string;
  /** For a skill: the text before its slash, which may be mentions alone. */
  lead?: string;
  /** The stretch that a choice replaces. */
  from: number;
  to: number;
}

const LOOK_BACK = 300;
const SLASH = /^([@＠][^\n/[]{1,300}\s)?\/([\p{L}\p{M}\p{N}_:-]{0,100})$/u;

/** Group 1 is the sign, group 2 the query, and `rest` matches what belongs to it after the cursor. */
const PATTERNS = [
  { kind: 'note', typed: /(\[\[)([^[\]|\n]*)$/, rest: /^[^[\]\n]*\]\]/ },
  // A name may have a space in it, and follows a word in scripts that have no spaces.
  { kind: 'mention', typed: /(?:^|[^\w/.@-])([@＠])((?:[^\s@＠]+(?: [^\s@＠]*)?)?)$/, rest: /^[\w-]+/ },
  { kind: 'tag', typed: /(?:^|\s)(#)([\p{L}\p{M}\p{N}_/-]*)$/u, rest: /^[\w/-]+/ },
] as const;

export function triggerAt(text: string, cursor: number): Trigger | undefined {
  const [, lead = '', name] = SLASH.exec(text) ?? [];
  if (cursor === text.length && name !== undefined)
    return { kind: lead === '' ? 'command' : 'skill', query: name, lead, from: lead.length, to: cursor };
  const before = text.slice(0, cursor);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const isCode = line.split('`').length % 2 === 0 || (before.match(/^(?:```|~~~)/gm)?.length ?? 0) % 2 === 1;
  if (isCode) return undefined;
  const found = PATTERNS.flatMap(({ kind, typed, rest }): Trigger[] => {
    const [, sign, query = ''] = typed.exec(line.slice(-LOOK_BACK)) ?? [];
    if (sign === undefined || (kind === 'tag' && /^\d+$/.test(query))) return [];
    const to = cursor + (rest.exec(text.slice(cursor, cursor + LOOK_BACK))?.[0].length ?? 0);
    return [{ kind, query, from: cursor - sign.length - query.length, to }];
  });
  // In `@Ada #tr`, the tag is meant; in `[[Trip #2`, the note.
  return found.find(({ kind }) => kind === 'note') ?? found.at(-1);
}
