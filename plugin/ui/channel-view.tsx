import { MessageSquare } from 'lucide';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import type { ChannelState } from '../../core/channel-protocol.ts';
import type { RoomState } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import { ChannelList } from './channel-list.tsx';
import type { Connection } from './connection.ts';
import { Conversation } from './conversation.tsx';
import { EmptyState } from './empty-state.tsx';
import { Header } from './header.tsx';
import { useHost } from './host.ts';
import { JoinPrompt } from './join-prompt.tsx';
import { RoomBanners } from './room-banners.tsx';
import { RoomDialog, type DialogName } from './room-dialogs.tsx';
import { useThreads } from './use-threads.ts';

interface Props {
  room: RoomState;
  connection: Connection;
  channel: ChannelState;
  /** Empty for the channel's own chat. */
  threadId: string;
  onChoose: (channel: string, thread?: string) => void;
}

/** The room, open at one channel or one of its threads. */
export function ChannelView({ room, connection, channel, threadId, onChoose }: Props) {
  const titleId = useId();
  const main = useRef<HTMLDivElement>(null);
  const [dialog, setDialog] = useState<DialogName>();
  const session = connection.state === 'online' ? connection.session : undefined;
  const { threads, put } = useThreads(session, channel);
  const thread = threads?.find(({ id }) => id === threadId);
  const banners = <RoomBanners connection={connection} room={room} />;

  // Someone who has just made or picked a conversation in a dialog wants to write in it.
  const [arrivals, setArrivals] = useState(0);
  const arrive = (channel: string, thread?: string) => {
    onChoose(channel, thread);
    setDialog(undefined);
    setArrivals(arrivals + 1);
  };
  useEffect(() => {
    if (arrivals > 0) main.current?.querySelector('textarea')?.focus();
  }, [arrivals]);
  useEffect(() => setDialog(undefined), [channel.id, channel.isMember]);
  const { wish, shown } = useHost();
  useEffect(() => shown.set(thread?.channel ?? channel.id), [thread?.channel, channel.id]);
  // SEAM navigation: go to the wished message too.
  useEffect(
    () =>
      wish.follow((wished) => {
        if (!wished) return;
        wish.set(undefined);
        const [channel, thread] = wished.conversation?.split('/') ?? [];
        if (channel) onChoose(channel, thread);
        setDialog(wished.dialog);
      }),
    [],
  );

  return (
    <>
      <ChannelList
        channels={room.channels}
        current={channel.id}
        threads={threads ?? []}
        thread={threadId}
        onChoose={onChoose}
        onNew={() => setDialog('new-channel')}
        onAllThreads={() => setDialog('threads')}
      />
      <div class="vr-main" ref={main}>
        <Header
          room={room}
          channel={channel}
          thread={thread}
          titleId={titleId}
          onChoose={onChoose}
          onOpen={setDialog}
        />
        {channel.isMember && (thread || threadId === '') ? (
          <Conversation
            key={thread?.channel ?? channel.id}
            room={room}
            channel={channel}
            thread={thread}
            session={session}
            titleId={titleId}
          >
            {banners}
            {session && !room.model && (
              <Banner tone="hint" action={{ label: 'Add a model', run: () => setDialog('model') }}>
                With no model, you get the best passages from your notes, but no written answer.
              </Banner>
            )}
          </Conversation>
        ) : (
          <>
            {!channel.isMember && <JoinPrompt key={channel.id} channel={channel} person={room.person} />}
            {threads && (
              <EmptyState icon={MessageSquare} title="This conversation is no longer here">
                <p>Its folder was renamed, moved or deleted.</p>
                <button type="button" onClick={() => onChoose(channel.id)}>
                  Back to #{channel.name}
                </button>
              </EmptyState>
            )}
            <div class="vr-dock">{banners}</div>
          </>
        )}
      </div>
      {dialog && (
        <RoomDialog
          key={dialog}
          name={dialog}
          room={room}
          channel={channel}
          threads={threads ?? []}
          thread={thread}
          onChoose={arrive}
          onThreadSaved={(saved) => {
            put(saved);
            arrive(channel.id, saved.id);
          }}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}
