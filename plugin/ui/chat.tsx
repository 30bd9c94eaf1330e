import { Hash, LoaderCircle, MessageSquare, TriangleAlert } from 'lucide';
import { useErrorBoundary, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { DEFAULT_CHANNEL } from '../../core/layout.ts';
import type { RoomState } from '../../core/protocol.ts';
import { NewChannelDialog } from './channel-dialogs.tsx';
import { ChannelView } from './channel-view.tsx';
import type { Connection, Offline } from './connection.ts';
import { EmptyState } from './empty-state.tsx';
import { FirstRun } from './first-run/first-run.tsx';
import { useHost } from './host.ts';
import { Remedies } from './remedies.tsx';
import { RoomBanners } from './room-banners.tsx';
import { useStore } from './store.ts';

const OFFLINE_ICONS = { connecting: LoaderCircle, 'no-room': MessageSquare, failed: TriangleAlert } as const;

/** The whole view. Once it has seen a room, that stays on screen while the bridge is away. */
export function Chat() {
  const connection = useStore(useHost().connection);
  const lastRoom = useRef<RoomState | undefined>(undefined);
  if (connection.state === 'online') lastRoom.current = connection.room;
  const [crash, setCrash] = useState<string>();
  const [, reset] = useErrorBoundary((error) => setCrash(messageOf(error)));
  if (crash !== undefined) {
    const action = { label: 'Try again', run: () => (reset(), setCrash(undefined)) };
    return (
      <div class="vaultroom">
        <NotConnected state="failed" title="The view could not be drawn." detail={crash} action={action} />
      </div>
    );
  }
  return (
    <div class="vaultroom">
      {lastRoom.current ? (
        <FirstRun room={lastRoom.current}>
          <Room room={lastRoom.current} connection={connection} />
        </FirstRun>
      ) : (
        connection.state !== 'online' && <NotConnected {...connection} />
      )}
    </div>
  );
}

function NotConnected(offline: Offline) {
  const { state, title, detail, action } = offline;
  return (
    <EmptyState icon={OFFLINE_ICONS[state]} title={title}>
      {detail && <p>{detail}</p>}
      <Remedies {...offline} />
      {action && (
        <button type="button" class="mod-cta" onClick={action.run}>
          {action.label}
        </button>
      )}
    </EmptyState>
  );
}

function Room({ room, connection }: { room: RoomState; connection: Connection }) {
  const host = useHost();
  const [chosen, setChosen] = useState(() => ({ channel: host.load('channel'), thread: host.load('thread') }));
  const [isCreating, setCreating] = useState(false);
  const { channels } = room;
  const channel =
    channels.find(({ id }) => id === chosen.channel) ??
    channels.find(({ id }) => id === DEFAULT_CHANNEL) ??
    channels[0];
  const onChoose = (channel: string, thread = '') => {
    setChosen({ channel, thread });
    setCreating(false);
    host.save('channel', channel);
    host.save('thread', thread);
  };

  if (channel) {
    const threadId = channel.id === chosen.channel ? chosen.thread : '';
    return (
      <ChannelView room={room} connection={connection} channel={channel} threadId={threadId} onChoose={onChoose} />
    );
  }
  return (
    <div class="vr-main">
      <EmptyState icon={Hash} title="No channels">
        <p>A channel is a folder in Channels that holds a note of the same name.</p>
        <button type="button" class="mod-cta" onClick={() => setCreating(true)}>
          New channel
        </button>
      </EmptyState>
      <div class="vr-dock">
        <RoomBanners connection={connection} room={room} />
      </div>
      {isCreating && <NewChannelDialog agents={room.agents} onMade={onChoose} onClose={() => setCreating(false)} />}
    </div>
  );
}
