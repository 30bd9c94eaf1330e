// Comments that follow one another on a line are a thread.
import { findComments, parseSigned, type Comment, type Signed } from './comments.ts';

export interface CommentThread {
  start: number;
  end: number;
  first: Comment;
  comments: (Comment & { signed?: Signed })[];
  /** A comment after the resolving one opens it again. */
  isResolved: boolean;
}

export function findThreads(note: string, comments = findComments(note)): CommentThread[] {
  const threads: CommentThread[] = [];
  for (const found of comments) {
    const comment = { ...found, signed: parseSigned(found.text) };
    const state = { end: comment.end, isResolved: comment.signed?.act === 'resolves' };
    const last = threads.at(-1);
    if (last && comment.signed?.act !== 'on' && /^[\t ]*$/.test(note.slice(last.end, comment.start)))
      Object.assign(last, state).comments.push(comment);
    else threads.push({ start: comment.start, first: comment, comments: [comment], ...state });
  }
  return threads;
}
