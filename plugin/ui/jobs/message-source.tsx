import { TASK, type Message } from '../../../core/message.ts';
import { useHost } from '../host.ts';
import { ConversationLink } from './conversation-link.tsx';

/** Under a firing, its job; under a subagent's answer, its thread. */
export function MessageSource({ message: { kind, meta } }: { message: Message }) {
  const { wish } = useHost();
  const { job, subagent, task, origin } = meta;
  const showJob = (click: MouseEvent) => {
    click.preventDefault();
    wish.set({ dialog: 'jobs', query: job });
  };
  if (job && kind === 'schedule')
    return (
      <div class="vr-message-foot">
        <a class="vr-note-link" href="#" onClick={showJob}>
          Job {job}
        </a>
      </div>
    );
  if (!subagent || origin === TASK) return null;
  return (
    <div class="vr-message-foot">
      <ConversationLink to={subagent}>{task ? `Thread: ${task}` : 'Open its thread'}</ConversationLink>
    </div>
  );
}
