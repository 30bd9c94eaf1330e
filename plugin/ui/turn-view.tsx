import { LoaderCircle } from 'lucide';
import { ROOM } from '../../core/message.ts';
import type { LiveTurn, RoomState } from '../../core/protocol.ts';
import { Icon } from './icon.tsx';
import { Markdown } from './markdown/markdown.tsx';
import { MessageFrame } from './message-frame.tsx';
import { ReplyDetails } from './reply-details.tsx';

interface Props {
  turn: LiveTurn;
  agents: RoomState['agents'];
  isOnline: boolean;
  onStop: () => void;
}

/** A reply that is being written. */
export function TurnView({ turn: { agent, text, activity, steps }, agents, isOnline, onStop }: Props) {
  const doing = activity ?? (text === '' ? 'Thinking…' : 'Writing…');
  return (
    <MessageFrame
      kind="agent"
      author={agents.find(({ id }) => id === agent)?.name ?? (agent === ROOM ? 'Vaultroom' : agent)}
      isLive
    >
      <Markdown text={text} isLive />
      <ReplyDetails meta={{ steps }} activity={activity} />
      <div class="vr-activity">
        <Icon icon={LoaderCircle} />
        <span>{isOnline ? doing : 'Waiting for the bridge…'}</span>
        <button type="button" class="vr-small-button" disabled={!isOnline} onClick={onStop}>
          Stop
        </button>
      </div>
    </MessageFrame>
  );
}
