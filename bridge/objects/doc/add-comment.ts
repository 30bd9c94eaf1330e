// An agent's comments, which name their place by a quote or an id.
import { placeComment, placeReply } from '../../../core/comment-place.ts';
import type { Signed } from '../../../core/comments.ts';
import { findThread, threadsIn } from './comment-threads.ts';
import { findOnce } from './find.ts';
import { splice, startOfBody } from './lines.ts';

type Remark = Pick<Signed, 'author' | 'at' | 'text'>;

/** Adds a comment after the quoted words. Gives the note and the new thread's id. */
export function addComment(note: string, quote: string, remark: Remark): { text: string; id?: string } {
  const { start, end } = findOnce(note, quote.trim());
  const around = threadsIn(note).find((thread) => thread.start <= start && end <= thread.end);
  if (around) throw new Error(`quote: that is in a comment. To reply to it, give the id ${around.id}.`);
  const { at, insert } = placeComment(note, end, { ...remark, act: 'on', quote }, startOfBody(note));
  const text = splice(note, { start: at, end: at }, insert);
  return { text, id: threadsIn(text).find((thread) => thread.start >= at)?.id };
}

/** Adds a reply to a thread, which may resolve it. */
export function addReply(note: string, id: string, remark: Remark, resolves: boolean): string {
  const thread = findThread(note, id);
  if (resolves && thread.isResolved && remark.text.trim() === '') return note;
  const { at, insert } = placeReply(note, thread, { ...remark, act: resolves ? 'resolves' : 'replies' });
  return splice(note, { start: at, end: at }, insert);
}
