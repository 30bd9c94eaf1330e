import { Hash, Lock, Plus } from 'lucide';
import { Fragment } from 'preact';
import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import { Icon, IconButton } from './icon.tsx';

/** The rest are in the dialog of conversations. */
const THREADS_SHOWN = 8;

interface Props {
  channels: ChannelState[];
  current: string;
  onChoose: (channel: string, thread?: string) => void;
}

interface ListProps extends Props {
  /** The current channel's, and the open one's id. */
  threads: Thread[];
  thread: string;
  onNew: () => void;
  onAllThreads: () => void;
}

/** For a wide view. */
export function ChannelList({ channels, current, threads, thread, onChoose, onNew, onAllThreads }: ListProps) {
  const archived = channels.filter((channel) => channel.archived);
  const shown = threads.filter(({ id }, place) => place < THREADS_SHOWN || id === thread);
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
        <IconButton icon={Plus} label="New channel" onClick={onNew} />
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

/** The same choice for a narrow view. */
export function ChannelPicker({ channels, current, onChoose }: Props) {
  const options = (archived: boolean) =>
    channels
      .filter((channel) => channel.archived === archived)
      .map(({ id, name }) => (
        <option key={id} value={id}>
          # {name}
        </option>
      ));
  return (
    <select
      class="dropdown vr-channel-picker"
      aria-label="Channel"
      value={current}
      onChange={({ currentTarget }) => onChoose(currentTarget.value)}
    >
      {options(false)}
      {channels.some(({ archived }) => archived) && <optgroup label="Archived">{options(true)}</optgroup>}
    </select>
  );
}
