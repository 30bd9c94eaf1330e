// What events say. An offer is routed by the @-mentions in its text, so only the comment itself may hold one.
import { parseSigned, withoutSignature } from '../../../core/comments.ts';
import { ME, ROOM } from '../../../core/message.ts';
import { baseName, withoutMd } from '../../../core/paths.ts';
import { head, oneLine } from '../../../core/text.ts';
import { REPORTED, type Change } from '../../../core/typing.ts';
import { encodePath, linkTo } from '../../../core/wikilink.ts';
import type { Draft } from '../../transcript/transcripts.ts';
import { markOf } from './ledger.ts';

const SIDE_LENGTH = 700;
const DIFF_LENGTH = 2000;
const LISTED_NOTES = 20;

export interface NoteComment {
  path: string;
  text: string;
  passage: string;
  /** What its thread held before it. */
  earlier?: string;
}

/** Tells every device which comment an event is about. */
export function commentKey({ path, text }: Pick<NoteComment, 'path' | 'text'>): string {
  return markOf(`${path}\n${text}`);
}

/** Changes as the lines of a diff, bounded. */
export function describeChanges(changes: Change[]): string {
  const side = (sign: string, text: string) =>
    text.trim() === '' ? [] : linesOf(shorten(text, SIDE_LENGTH)).map((line) => `${sign} ${line}`.trimEnd());
  const parts = changes.map(({ before, after }) => {
    // Of a long line, the part that changed.
    let same = 0;
    if (Math.max(before.length, after.length) > SIDE_LENGTH)
      while (same < before.length && before[same] === after[same]) same++;
    const from = (text: string) => (same > SIDE_LENGTH / 4 ? `…${text.slice(same - SIDE_LENGTH / 4)}` : text);
    return [...side('-', from(before)), ...side('+', from(after))].join('\n');
  });
  return shorten(parts.join('\n\n'), DIFF_LENGTH).toWellFormed();
}

export function editDraft(path: string, diff: string, person: string | undefined): Draft {
  const text = `Edited ${link(path)}:\n\n\`\`\`diff\n${diff}\n\`\`\``;
  return { kind: 'event', name: person ?? 'Me', text, meta: { by: person ?? ME, origin: 'edit' } };
}

export function commentDraft(comment: NoteComment, person: string | undefined): Draft {
  const meta = { by: person ?? ME, origin: 'comment', comment: commentKey(comment), note: comment.path };
  return { kind: 'event', name: person ?? 'Me', text: `Commented in ${quote(comment)}`, meta };
}

export function offerDraft(comment: NoteComment, agents: string[]): Draft {
  const meta = { by: ROOM, origin: 'comment', comment: commentKey(comment), note: comment.path, offer: agents };
  return { kind: 'event', name: 'Vaultroom', text: `A comment arrived in ${quote(comment)}`, meta };
}

/** Stands for the comments that were too many to offer one by one. */
export function overflowDraft(comments: NoteComment[]): Draft {
  const paths = [...new Set(comments.map(({ path }) => path))];
  const rest = paths.length > LISTED_NOTES ? ` and ${paths.length - LISTED_NOTES} other notes` : '';
  const count = comments.length === 1 ? 'One more comment' : `${comments.length} more comments`;
  const text = `${count} for agents arrived, in ${paths.slice(0, LISTED_NOTES).map(link).join(', ')}${rest}. To have one answered, ask here.`;
  return { kind: 'event', name: 'Vaultroom', text, meta: { by: ROOM, origin: 'comments' } };
}

function quote({ path, text, passage, earlier }: NoteComment): string {
  const code = (words: string) => `\`${oneLine(words).replaceAll('`', "'")}\``;
  const lines = linesOf(shorten(withoutSignature(text), REPORTED.CHARACTERS)).map((line) => `> ${line}`);
  const quoted = parseSigned(text)?.quote;
  const place = [
    passage && `, at ${code(passage)}`,
    quoted && `, on ${code(quoted)}`,
    earlier && `, after ${code(earlier)}`,
  ];
  return `${link(path)}${place.join('')}:\n\n${lines.join('\n')}`;
}

function link(path: string): string {
  if (!/[@＠`]/.test(path)) return linkTo(path);
  return `[${baseName(withoutMd(path)).replace(/[@＠`[\]\\]/g, '')}](${encodePath(path)})`;
}

function shorten(text: string, length: number): string {
  return text.length > length ? `${head(text, length)}…` : text;
}

function linesOf(text: string): string[] {
  return text.trim().split(/\r\n|[\r\n\u2028\u2029]/);
}
