import { Check, Undo2, X } from 'lucide';
import type { Message } from '../../../core/message.ts';
import { Icon } from '../icon.tsx';
import { Markdown } from '../markdown/markdown.tsx';

/** A review or an undo, as one quiet line of the conversation. */
export function OutcomeView({ event: { text, meta }, time }: { event: Message; time: string }) {
  return (
    <div class="vr-outcome">
      <Icon icon={meta.origin === 'undo' ? Undo2 : meta.outcome === 'accepted' ? Check : X} />
      <Markdown text={text} />
      <time dateTime={meta.at}>{time}</time>
    </div>
  );
}
