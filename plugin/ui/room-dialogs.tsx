import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import type { RoomState } from '../../core/protocol.ts';
import { ChannelSettingsDialog, NewChannelDialog } from './channel-dialogs.tsx';
import { MembersDialog } from './members-dialog.tsx';
import { MemoryDialog } from './memory/memory-dialog.tsx';
import { ModelForm } from './model-form.tsx';
import { ReviewDialog } from './review/review-dialog.tsx';
import { SpendingDialog } from './spending-dialog.tsx';
import { ThreadsDialog, ThreadTitleDialog } from './thread-dialogs.tsx';

export type DialogName =
  | 'new-channel'
  | 'settings'
  | 'members'
  | 'threads'
  | 'new-thread'
  | 'retitle'
  | 'spending'
  | 'model'
  | 'review'
  | 'memory'
  | 'search';

interface Props {
  name: DialogName;
  room: RoomState;
  channel: ChannelState;
  threads: Thread[];
  thread: Thread | undefined;
  onChoose: (channel: string, thread?: string) => void;
  onThreadSaved: (thread: Thread) => void;
  onClose: () => void;
}

/** The one dialog that is open. */
export function RoomDialog({ name, room, channel, threads, thread, onChoose, onThreadSaved, onClose }: Props) {
  switch (name) {
    case 'new-channel':
      return <NewChannelDialog agents={room.agents} onMade={onChoose} onClose={onClose} />;
    case 'settings':
      return <ChannelSettingsDialog channel={channel} onClose={onClose} />;
    case 'members':
      return <MembersDialog room={room} channel={channel} onClose={onClose} />;
    case 'threads':
      return (
        <ThreadsDialog
          channel={channel}
          threads={threads}
          onChoose={(id) => onChoose(channel.id, id)}
          onClose={onClose}
        />
      );
    case 'new-thread':
      return <ThreadTitleDialog channel={channel} onSaved={onThreadSaved} onClose={onClose} />;
    case 'retitle':
      return <ThreadTitleDialog channel={channel} thread={thread} onSaved={onThreadSaved} onClose={onClose} />;
    case 'spending':
      return <SpendingDialog agents={room.agents} onClose={onClose} />;
    case 'review':
      return <ReviewDialog room={room} onClose={onClose} />;
    case 'memory':
      return <MemoryDialog room={room} onClose={onClose} />;
    case 'search':
      return null; // SEAM navigation
    case 'model':
      return <ModelForm current={room.model} onClose={onClose} />;
  }
}
