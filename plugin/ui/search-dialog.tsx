import { useEffect, useState } from 'preact/hooks';
import type { ChannelState } from '../../core/channel-protocol.ts';
import { messageOf } from '../../core/errors.ts';
import type { ChatHit } from '../../core/navigation-protocol.ts';
import type { Result } from '../../core/protocol.ts';
import { useHost } from './host.ts';
import { Day, Picker } from './picker.tsx';
import { plainText } from './plain-text.ts';
import { useRequest } from './use-request.ts';

const TYPING_MS = 120;
/** While files are still being indexed, the search is run again this often. */
const INDEXING_MS = 1000;
/** The characters shown before the first match, and in all. */
const [LEAD, EXCERPT] = [30, 240];

interface Props {
  /** What it starts with. */
  words: string;
  channels: ChannelState[];
  channel: ChannelState;
  onClose: () => void;
}

export function SearchDialog({ words, channels, channel, onClose }: Props) {
  const { wish } = useHost();
  const request = useRequest();
  const [query, setQuery] = useState(words);
  const [only, setOnly] = useState<string>();
  const [found, setFound] = useState<Result<'searchChat'> & { query: string; error?: string }>();

  useEffect(() => {
    if (query.trim() === '') return setFound(undefined);
    let isCurrent = true;
    const search = async () => {
      const result = await request('searchChat', { query, channel: only }).catch((error) => ({
        hits: [],
        unindexed: 0,
        error: messageOf(error),
      }));
      if (!isCurrent) return;
      setFound({ ...result, query });
      if (result.unindexed > 0) timer = window.setTimeout(() => void search(), INDEXING_MS);
    };
    let timer = window.setTimeout(() => void search(), TYPING_MS);
    return () => {
      isCurrent = false;
      window.clearTimeout(timer);
    };
  }, [query, only]);

  const placeOf = ({ channel: conversation, title }: ChatHit) => {
    const name = channels.find(({ id }) => `${conversation}/`.startsWith(`${id}/`))?.name;
    return `#${name}${title ? ` › ${title}` : ''}`;
  };
  const choices = (found?.hits ?? []).map((hit) => ({
    key: `${hit.channel} ${hit.id}`,
    choose: () => wish.set({ conversation: hit.channel, message: hit.id }),
    content: (
      <div class="vr-hit">
        <strong>{hit.from}</strong>
        <small dir="auto">{placeOf(hit)}</small>
        <Day at={hit.at} />
        <Excerpt text={hit.text} query={found?.query ?? ''} />
      </div>
    ),
  }));
  const status = () => {
    if (!found) return query.trim() ? 'Searching…' : 'Narrow with "a phrase", from:Assistant or after:2026-05-08.';
    if (found.unindexed > 0) return 'Still indexing, so some messages may be missing.';
    return found.error ?? (choices.length > 0 ? 'Best matches first.' : 'No message matches.');
  };

  return (
    <Picker
      title="Search messages"
      label="Words to find"
      query={query}
      onQuery={setQuery}
      choices={choices}
      status={status()}
      onClose={onClose}
    >
      {channels.length > 1 && channel.isMember && (
        <label>
          <input type="checkbox" checked={only !== undefined} onChange={() => setOnly(only ? undefined : channel.id)} />
          Only #{channel.name}
        </label>
      )}
    </Picker>
  );
}

function Excerpt({ text, query }: { text: string; query: string }) {
  const words = query.replace(/\b(?:from|after|before|on|tag|path):\S+/g, '').match(/[\p{L}\p{M}\p{N}]{2,}/gu);
  const pattern = new RegExp(`(${words?.join('|') ?? '$^'})`, 'iu');
  const line = plainText(text);
  const start = Math.max(0, line.search(pattern) - LEAD);
  const parts = `${start > 0 ? '…' : ''}${line.slice(start, start + EXCERPT)}`.split(pattern);
  return <p dir="auto">{parts.map((part, place) => (place % 2 === 1 ? <mark key={place}>{part}</mark> : part))}</p>;
}
