import { Hash, Lock, Plus } from 'lucide';
import { Fragment } from 'preact';
import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import { Icon, IconButton } from './icon.tsx';
import { UnreadBadge, unreadIn, type Unread } from './unread.tsx';

/** The rest are in the dialog of conversations. */
const THREADS_SHOWN = 8;

interface Props {
  channels: ChannelState[];
  current: string;
  onChoose: (channel: string, thread?: string) => void;
  /** The current channel's, and the open one's id. */
  threads: Thread[];
  thread: string;
  unread: Unread;
  /** Undefined where no channel can be made. */
  onNew: (() => void) | undefined;
  onAllThreads: () => void;
}

/** For a wide view. */
export function ChannelList({ channels, current, threads, thread, unread, onChoose, onNew, onAllThreads }: Props) {
  const archived = channels.filter((channel) => channel.archived);
  const shown = threads.filter(
    ({ id, channel }, place) => place < THREADS_SHOWN || id === thread || unread.has(channel),
  );
  const row = ({ id, name, isMember, requests }: ChannelState) => (
    <Fragment key={id}>
      <button
        type="button"
        class="clickable-icon"
        aria-current={id === current && thread === ''}
        onClick={() => onChoose(id)}
      >
        <Icon icon={isMember ? Hash : Lock} />
        <span>{name}</span>
        {!isMember && <span class="vr-spoken">, not a member</span>}
        <UnreadBadge count={id === current ? unread.get(id) : unreadIn(unread, id)} />
        {requests.length > 0 && (
          <span class="vr-badge">
            {requests.length}
            <span class="vr-spoken"> asking to join</span>
          </span>
        )}
      </button>
      {id === current && shown.length > 0 && (
        <div class="vr-threads" role="group" aria-label={`Conversations in ${name}`}>
          {shown.map((one) => (
            <button
              key={one.id}
              type="button"
              class="clickable-icon"
              aria-current={one.id === thread}
              onClick={() => onChoose(id, one.id)}
            >
              <span dir="auto">{one.title}</span>
              <UnreadBadge count={unread.get(one.channel)} />
            </button>
          ))}
          {threads.length > shown.length && (
            <button type="button" class="clickable-icon" onClick={onAllThreads}>
              <span>All {threads.length.toLocaleString()}…</span>
            </button>
          )}
        </div>
      )}
    </Fragment>
  );
  return (
    <nav class="vr-channels">
      <div class="vr-channels-heading">
        <h2>Channels</h2>
        {onNew && <IconButton icon={Plus} label="New channel" onClick={onNew} />}
      </div>
      {channels.filter((channel) => !channel.archived).map(row)}
      {archived.length > 0 && (
        <details open={archived.some(({ id }) => id === current)}>
          <summary>Archived</summary>
          {archived.map(row)}
        </details>
      )}
    </nav>
  );
}
