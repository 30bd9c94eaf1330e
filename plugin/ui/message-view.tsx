import { authorName, type Message } from '../../core/message.ts';
import type { RoomState } from '../../core/protocol.ts';
import { CopyButton } from './copy-button.tsx';
import { Markdown } from './markdown/markdown.tsx';
import { MessageFrame } from './message-frame.tsx';
import type { Offer } from './offers.ts';
import { ReplyDetails } from './reply-details.tsx';
import { OutcomeView } from './review/outcome-view.tsx';
import { isOutcome, type Outcomes } from './review/outcomes.ts';
import { ReplyChanges } from './review/reply-changes.tsx';
import { Unanswered } from './unanswered.tsx';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const NAMES = new Intl.ListFormat('en');

interface Props {
  message: Message;
  agents: RoomState['agents'];
  offer?: Offer;
  outcomes: Outcomes;
  onRetry: (id: string) => void;
}

export function MessageView({ message, agents, offer, outcomes, onRetry }: Props) {
  const { kind, text, meta } = message;
  if (isOutcome(message)) return <OutcomeView event={message} time={formatTime(meta.at)} />;
  // Nearly all of an imported history is unanswered, so there the button waits for the pointer or the focus.
  const isImported = meta.origin === 'import';
  const asked = offer?.agents?.map((id) => agents.find((agent) => agent.id === id)?.name ?? id);
  const button = offer && (
    <button type="button" class={`vr-small-button${asked ? ' mod-cta' : ''}`} onClick={() => onRetry(offer.re)}>
      {asked ? `Ask ${NAMES.format(asked)}` : offer.label}
    </button>
  );
  const heading = (
    <>
      <time dateTime={meta.at}>{formatTime(meta.at)}</time>
      {button && kind === 'person' && !isImported && <Unanswered waitsFor={offer?.waitsFor}>{button}</Unanswered>}
      <span class="vr-message-actions">
        {isImported && button}
        <CopyButton text={text} label="Copy" />
      </span>
    </>
  );
  return (
    <MessageFrame kind={kind} author={authorName(message, agents)} heading={heading}>
      <Markdown text={text} />
      {(meta.files ?? meta.suggestions) && <ReplyChanges reply={message} outcomes={outcomes} />}
      <ReplyDetails meta={meta} />
      {button && kind !== 'person' && (
        <div class="vr-message-foot">
          {button}
          {asked && <span>It was not typed here, so it waits for you.</span>}
        </div>
      )}
    </MessageFrame>
  );
}

function formatTime(instant: string): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return instant;
  return (date.toDateString() === new Date().toDateString() ? TIME : DAY_AND_TIME).format(date);
}
