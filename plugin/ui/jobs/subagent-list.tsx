import { LoaderCircle } from 'lucide';
import { useEffect, useState } from 'preact/hooks';
import { whenInWords } from '../../../core/job-words.ts';
import type { Session } from '../../../core/protocol.ts';
import type { SubagentState } from '../../../core/subagent-protocol.ts';
import { Banner } from '../banner.tsx';
import { Icon } from '../icon.tsx';
import { useTask } from '../use-task.ts';
import { ConversationLink } from './conversation-link.tsx';
import { useNow } from './use-live.ts';

export function SubagentList({ bridge, subagents }: { bridge: Session; subagents: SubagentState[] }) {
  if (subagents.length === 0) return null;
  return (
    <ul class="vr-subagents" aria-label="Subagents at work">
      {subagents.map((subagent) => (
        <SubagentRow key={subagent.id} bridge={bridge} subagent={subagent} />
      ))}
    </ul>
  );
}

function SubagentRow({ bridge, subagent }: { bridge: Session; subagent: SubagentState }) {
  const { id, task, conversation, at } = subagent;
  const stopping = useTask();
  const now = useNow();
  const [doing, setDoing] = useState<string>();
  useEffect(
    () =>
      bridge.subscribe((event) => {
        if (event.type === 'turn' && event.turn.channel === conversation) setDoing(event.turn.activity);
        if (event.type === 'delta' && event.channel === conversation) setDoing('Writing…');
        if (event.type === 'turnEnd' && event.channel === conversation) setDoing(undefined);
      }),
    [bridge, conversation],
  );
  return (
    <li>
      <Icon icon={LoaderCircle} />
      <div>
        <ConversationLink to={conversation}>{task}</ConversationLink>
        <small>Subagent · {doing ?? `Started ${whenInWords(at, now)}`}</small>
      </div>
      <button
        type="button"
        class="vr-small-button"
        aria-label={`Stop subagent: ${task}`}
        onClick={() => stopping.run(() => bridge.request('cancelSubagent', { id }))}
      >
        Stop
      </button>
      {stopping.error && <Banner tone="error">{stopping.error}</Banner>}
    </li>
  );
}
