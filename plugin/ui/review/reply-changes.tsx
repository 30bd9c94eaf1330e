import { Check, FileText, Undo2, X } from 'lucide';
import { useState } from 'preact/hooks';
import type { Message } from '../../../core/message.ts';
import { baseName, withoutMd } from '../../../core/paths.ts';
import type { Result } from '../../../core/protocol.ts';
import { Banner } from '../banner.tsx';
import { bridgeOf } from '../connection.ts';
import { useHost } from '../host.ts';
import { Icon } from '../icon.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { NoteLink } from '../note-link.tsx';
import { useStore } from '../store.ts';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { FocusKeeper } from './focus-keeper.tsx';
import { verdictOf, type Outcomes } from './outcomes.ts';
import { ReviewAll } from './review-all.tsx';
import { SuggestionCard } from './suggestion-card.tsx';

/** Under a reply: a card for each of its suggestions, the files that it changed, and Undo. */
export function ReplyChanges({ reply, outcomes }: { reply: Message; outcomes: Outcomes }) {
  const { suggestions: ids = [], files = [], changes = [] } = reply.meta;
  const { pending } = useStore(useHost().suggestions.store);
  const bridge = bridgeOf(useStore(useHost().connection));
  const request = useRequest();
  const task = useTask();
  const [result, setResult] = useState<Result<'undo'>>();

  const own = pending?.filter(({ id }) => ids.includes(id)) ?? [];
  const reviews = ids.flatMap((id) => outcomes.get(id) ?? []).filter(({ meta }) => meta.outcome === 'accepted');
  const undos = outcomes.get(reply.id) ?? [];
  const undone = new Set([...undos.flatMap(({ meta }) => meta.files ?? []), ...(result?.undone ?? [])]);
  const changed = [...new Set([...files, ...reviews.flatMap(({ meta }) => meta.files ?? [])])];
  // Counted, not matched: a file that was moved is taken back under its old name.
  const isUndone = undos.length > 0 && undone.size >= changed.length && !result?.conflicts.length;
  const canUndo = bridge && (changes.length > 0 || reviews.length > 0) && !isUndone;
  const undo = () => task.run(async () => setResult(await request('undo', { id: reply.id })));

  return (
    <FocusKeeper>
      {ids.map((id) => {
        const suggestion = own.find((one) => one.id === id);
        return (
          <div key={id} tabIndex={-1} data-holds-focus>
            {suggestion ? (
              <SuggestionCard suggestion={suggestion} />
            ) : (
              pending && <Settled events={outcomes.get(id) ?? []} isReplyUndone={isUndone} />
            )}
          </div>
        );
      })}
      <ReviewAll pending={own} />
      {(changed.length > 0 || changes.length > 0) && (
        <div class="vr-message-foot" tabIndex={-1} data-holds-focus>
          <span>{changed.length > 0 ? 'Changed' : 'Saved a memory outside the vault'}</span>
          {changed.map((path) => (
            <FileLink key={path} path={path} isUndone={isUndone || undone.has(path)} />
          ))}
          {canUndo && (
            <button type="button" class="vr-small-button" onClick={undo}>
              <Icon icon={Undo2} />
              Undo
            </button>
          )}
          {isUndone && <span class="vr-cut">Undone</span>}
        </div>
      )}
      {task.error && <Banner tone="error">{task.error}</Banner>}
      {result && result.conflicts.length > 0 && (
        <Banner tone="warning">{result.conflicts.map(({ detail }) => detail).join('\n')}</Banner>
      )}
    </FocusKeeper>
  );
}

function Settled({ events, isReplyUndone }: { events: Message[]; isReplyUndone: boolean }) {
  const verdict = verdictOf(events, isReplyUndone);
  const review = events.findLast(({ meta }) => meta.origin === 'review');
  const path = events.flatMap(({ meta }) => (meta.origin === 'review' && meta.files) || [])[0];
  return (
    <div class="vr-card vr-card-head vr-settled">
      <Icon icon={isReplyUndone ? Undo2 : /accepted/i.test(verdict) ? Check : X} />
      {review && !path ? <Markdown text={review.text} /> : <strong>{verdict}</strong>}
      {path && <small>{withoutMd(path)}</small>}
    </div>
  );
}

function FileLink({ path, isUndone }: { path: string; isUndone: boolean }) {
  const link = <NoteLink link={{ target: path }}>{withoutMd(baseName(path))}</NoteLink>;
  return (
    <span class="vr-file">
      <Icon icon={FileText} />
      {isUndone ? <s>{link}</s> : link}
    </span>
  );
}
