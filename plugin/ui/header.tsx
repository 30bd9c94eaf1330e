import {
  ArrowLeft,
  ChartColumn,
  FileDiff,
  Hash,
  Lock,
  MessageSquare,
  MessageSquarePlus,
  Pencil,
  Plus,
  SlidersHorizontal,
  Sparkles,
  User,
} from 'lucide';
import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import type { RoomState } from '../../core/protocol.ts';
import { MODE_NAMES } from './channel-dialogs.tsx';
import { ChannelPicker } from './channel-list.tsx';
import { useHost } from './host.ts';
import { Icon, IconButton } from './icon.tsx';
import type { DialogName } from './room-dialogs.tsx';
import { useStore } from './store.ts';

interface Props {
  room: RoomState;
  channel: ChannelState;
  thread: Thread | undefined;
  titleId: string;
  onChoose: (channel: string) => void;
  onOpen: (dialog: DialogName) => void;
}

export function Header({ room: { channels, model }, channel, thread, titleId, onChoose, onOpen }: Props) {
  const { isMember, requests } = channel;
  const canWrite = isMember && !channel.archived;
  const toReview = useStore(useHost().suggestions.store).pending?.length ?? 0;
  return (
    <>
      <div class="vr-header">
        <ChannelPicker channels={channels} current={channel.id} onChoose={onChoose} />
        <span class="vr-narrow">
          <IconButton icon={Plus} label="New channel" onClick={() => onOpen('new-channel')} />
        </span>
        <h2 id={thread ? undefined : titleId}>
          <Icon icon={isMember ? Hash : Lock} />
          <span>{channel.name}</span>
        </h2>
        <span class="vr-topic">{channel.topic}</span>
        <div class="vr-tools">
          {canWrite && (
            <button
              type="button"
              class="clickable-icon vr-mode"
              aria-label={`Reply mode: ${MODE_NAMES[channel.mode]}`}
              onClick={() => onOpen('settings')}
            >
              {MODE_NAMES[channel.mode]}
            </button>
          )}
          <button
            type="button"
            class="clickable-icon vr-icon-button"
            aria-label={toReview > 0 ? `Suggestions, ${toReview} to review` : 'Suggestions'}
            onClick={() => onOpen('review')}
          >
            <Icon icon={FileDiff} />
            {toReview > 0 && <span class="vr-badge">{toReview}</span>}
          </button>
          {canWrite && (
            <IconButton icon={MessageSquarePlus} label="New conversation" onClick={() => onOpen('new-thread')} />
          )}
          {isMember && <IconButton icon={MessageSquare} label="Conversations" onClick={() => onOpen('threads')} />}
          {isMember && (
            <button
              type="button"
              class="clickable-icon vr-icon-button"
              aria-label={requests.length > 0 ? `Members, ${requests.length} asking to join` : 'Members'}
              onClick={() => onOpen('members')}
            >
              <Icon icon={User} />
              {requests.length > 0 && <span class="vr-badge">{requests.length}</span>}
            </button>
          )}
          {canWrite && (
            <IconButton icon={SlidersHorizontal} label="Channel settings" onClick={() => onOpen('settings')} />
          )}
          <IconButton icon={ChartColumn} label="Spending" onClick={() => onOpen('spending')} />
          {model && (
            <>
              <span class="vr-model">{model}</span>
              <IconButton icon={Sparkles} label="Add a model" onClick={() => onOpen('model')} />
            </>
          )}
        </div>
      </div>
      {thread && (
        <div class="vr-thread-bar">
          <IconButton icon={ArrowLeft} label={`Back to #${channel.name}`} onClick={() => onChoose(channel.id)} />
          <h3 id={titleId} dir="auto">
            {thread.title}
          </h3>
          {canWrite && <IconButton icon={Pencil} label="Rename conversation" onClick={() => onOpen('retitle')} />}
        </div>
      )}
    </>
  );
}
