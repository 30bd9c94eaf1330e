import { useId, useRef, useState } from 'preact/hooks';
import { DEFAULT_CHANNEL } from '../../core/layout.ts';
import type { RoomState } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import { ChannelList, ChannelPicker } from './channel-list.tsx';
import type { Connection, Offline } from './connection.ts';
import { Conversation } from './conversation.tsx';
import { EmptyState } from './empty-state.tsx';
import { useHost } from './host.ts';
import { Icon } from './icon.tsx';
import { ModelForm } from './model-form.tsx';
import { RoomBanners } from './room-banners.tsx';
import { useStore } from './store.ts';

const OFFLINE_ICONS = { connecting: 'spinner', 'no-room': 'chat', failed: 'alert' } as const;

/** The whole view. Once it has seen a room, that stays on screen while the bridge is away. */
export function Chat() {
  const connection = useStore(useHost().connection);
  const lastRoom = useRef<RoomState | undefined>(undefined);
  if (connection.state === 'online') lastRoom.current = connection.room;
  return (
    <div class="vaultroom">
      {lastRoom.current ? (
        <Room room={lastRoom.current} connection={connection} />
      ) : (
        connection.state !== 'online' && <NotConnected {...connection} />
      )}
    </div>
  );
}

function NotConnected({ state, title, detail, action }: Offline) {
  return (
    <EmptyState icon={OFFLINE_ICONS[state]} title={title}>
      {detail && <p>{detail}</p>}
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
  const titleId = useId();
  const [chosen, setChosen] = useState(() => host.load('channel'));
  const [isAddingModel, setAddingModel] = useState(false);
  const { channels, model } = room;
  const channel =
    channels.find(({ id }) => id === chosen) ?? channels.find(({ id }) => id === DEFAULT_CHANNEL) ?? channels[0];
  const session = connection.state === 'online' ? connection.session : undefined;
  const banners = <RoomBanners connection={connection} room={room} />;

  if (!channel) {
    return (
      <div class="vr-main">
        <EmptyState icon="hash" title="No channels">
          <p>A channel is a folder in Channels that holds a note of the same name. Add one, and it appears here.</p>
        </EmptyState>
        <div class="vr-dock">{banners}</div>
      </div>
    );
  }

  const onChoose = (id: string) => {
    setChosen(id);
    host.save('channel', id);
  };
  const addModel = () => setAddingModel(true);
  return (
    <>
      <ChannelList channels={channels} current={channel.id} onChoose={onChoose} />
      <div class="vr-main">
        <div class="vr-header">
          <ChannelPicker channels={channels} current={channel.id} onChoose={onChoose} />
          <h2 id={titleId}>
            <Icon name="hash" />
            {channel.name}
          </h2>
          <span class="vr-topic">{channel.topic}</span>
          {model && (
            <>
              <span class="vr-model">{model}</span>
              <button type="button" class="clickable-icon vr-add-model" onClick={addModel}>
                <Icon name="plus" />
                Add a model
              </button>
            </>
          )}
        </div>
        <Conversation key={channel.id} room={room} channel={channel} session={session} titleId={titleId}>
          {banners}
          {session && !model && (
            <Banner tone="hint" action={{ label: 'Add a model', run: addModel }}>
              With no model, you get the best passages from your notes, but no written answer.
            </Banner>
          )}
        </Conversation>
      </div>
      {isAddingModel && <ModelForm current={model} onClose={() => setAddingModel(false)} />}
    </>
  );
}
