import { Hash, Lock, MessageSquare } from 'lucide';
import { useEffect, useState } from 'preact/hooks';
import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import { Icon } from './icon.tsx';
import { Day, matcher, Picker } from './picker.tsx';
import { UnreadBadge, type Unread } from './unread.tsx';
import { useRequest } from './use-request.ts';

interface Props {
  channels: ChannelState[];
  /** Lists this channel's threads, and nothing else. */
  only?: ChannelState;
  unread: Unread;
  onChoose: (channel: string, thread?: string) => void;
  onClose: () => void;
}

/** Finds a channel or a thread by name. Unread ones come first, then channels, then threads by their last message. */
export function Switcher({ channels, only, unread, onChoose, onClose }: Props) {
  const request = useRequest();
  const [query, setQuery] = useState('');
  const [threads, setThreads] = useState<(Thread & { parent: ChannelState })[]>();
  useEffect(() => {
    const threadsOf = (parent: ChannelState) =>
      request('threads', { channel: parent.id }).then(
        ({ threads }) => threads.map((thread) => ({ ...thread, parent })),
        () => [],
      );
    void Promise.all((only ? [only] : channels.filter(({ isMember }) => isMember)).map(threadsOf)).then((lists) =>
      setThreads(lists.flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at))),
    );
  }, []);

  const matches = matcher(query.replace(/^#/, ''));
  const channelChoices = (only ? [] : channels)
    .filter(({ name }) => matches(name))
    .sort((a, b) => Number(a.archived) - Number(b.archived))
    .map(({ id, name, isMember, archived }) => ({
      key: id,
      choose: () => onChoose(id),
      content: (
        <>
          <Icon icon={isMember ? Hash : Lock} />
          <span dir="auto">{name}</span>
          {archived && <small>Archived</small>}
          <UnreadBadge count={unread.get(id)} />
        </>
      ),
    }));
  const threadChoices = (threads ?? [])
    .filter(({ title, parent }) => matches(only ? title : `${title} ${parent.name}`))
    .map(({ id, channel, title, at, parent }) => ({
      key: channel,
      choose: () => onChoose(parent.id, id),
      content: (
        <>
          <Icon icon={MessageSquare} />
          <span dir="auto">
            {title} {!only && channels.length > 1 && <small>#{parent.name}</small>}
          </span>
          {unread.has(channel) ? <UnreadBadge count={unread.get(channel)} /> : <Day at={at} />}
        </>
      ),
    }));
  const choices = [...channelChoices, ...threadChoices].sort(
    (a, b) => Number(unread.has(b.key)) - Number(unread.has(a.key)),
  );
  const none = query === '' ? 'None yet. “New conversation” starts one.' : 'Nothing has that name.';

  return (
    <Picker
      title={only ? `Conversations in #${only.name}` : 'Switch channel'}
      label={only ? 'Find by title' : 'Find a channel or conversation'}
      query={query}
      onQuery={setQuery}
      choices={choices}
      status={threads && choices.length === 0 ? none : `${choices.length.toLocaleString()} found`}
      onClose={onClose}
    />
  );
}
