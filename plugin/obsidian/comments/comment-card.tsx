import { Bot, Check, ChevronDown, ChevronUp, RotateCcw, Trash2, User } from 'lucide';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.ts';
import { oneLine } from '../../../core/text.ts';
import { Icon, IconButton } from '../../ui/icon.tsx';
import { CommentBox } from './comment-box.tsx';
import { DRAFT, type EditorComments } from './editor-comments.ts';
import type { Remark, Shown } from './threads.ts';

let cardsMade = 0;

/** A thread, or the box for a new one. All that it shows is text. */
export function CommentCard({ shown, comments }: { shown: Shown; comments: EditorComments }) {
  const { key, quote, remarks, isResolved } = shown;
  const [id] = useState(() => `vr-comment-${++cardsMade}`);
  const [error, setError] = useState('');
  const [isUnfolded, setUnfolded] = useState(false);
  const attempt = (act: () => void): boolean => {
    try {
      act();
      setError('');
      return true;
    } catch (cause) {
      setError(messageOf(cause));
      return false;
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    comments.leave(key);
  };
  const subject = quote ? `“${quote}”` : isResolved ? oneLine(remarks[0]?.text ?? '', 80) : '';

  return (
    <div
      class="vr-comment"
      role="group"
      aria-labelledby={id}
      aria-describedby={`${id}-remarks`}
      tabIndex={-1}
      data-resolved={isResolved || undefined}
      onKeyDown={onKeyDown}
    >
      <div class="vr-comment-head">
        <span id={id} class="vr-comment-title">
          {key === DRAFT ? 'New comment' : isResolved ? 'Resolved' : 'Comment'}
          {subject && `${isResolved ? ':' : ' on'} ${subject}`}
        </span>
        {isResolved && (
          <IconButton
            icon={isUnfolded ? ChevronUp : ChevronDown}
            label={isUnfolded ? 'Hide thread' : 'Show thread'}
            onClick={() => setUnfolded(!isUnfolded)}
          />
        )}
        {key !== DRAFT && (
          <>
            <IconButton
              icon={isResolved ? RotateCcw : Check}
              label={isResolved ? 'Reopen' : 'Resolve'}
              onClick={() => attempt(() => comments.setResolved(key, !isResolved))}
            />
            <IconButton icon={Trash2} label="Delete thread" onClick={() => attempt(() => comments.remove(key))} />
          </>
        )}
      </div>
      <div id={`${id}-remarks`} class="vr-comment-remarks" aria-live="polite">
        {(!isResolved || isUnfolded) && remarks.map((remark, index) => <RemarkView key={index} {...remark} />)}
      </div>
      {!isResolved && (
        <CommentBox cardKey={key} comments={comments} send={(text) => attempt(() => comments.send(key, text))} />
      )}
      {error && (
        <div class="vr-comment-error" role="alert">
          {error}
        </div>
      )}
    </div>
  );
}

const DEEDS = { on: '', replies: '', resolves: 'resolved it', reopens: 'reopened it' };

function RemarkView({ author, isPerson, at, act = 'on', text }: Remark) {
  return (
    <div>
      {author !== undefined && (
        <div class="vr-comment-by">
          <Icon icon={isPerson ? User : Bot} />
          <bdi>{author}</bdi> {DEEDS[act]} <time>{at}</time>
        </div>
      )}
      {text && (
        <div class="vr-comment-text" dir="auto">
          {text}
        </div>
      )}
    </div>
  );
}
