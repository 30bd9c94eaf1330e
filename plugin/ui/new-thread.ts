import { useEffect } from 'preact/hooks';
import type { Thread } from '../../core/channel-protocol.ts';
import { UNTITLED } from '../../core/navigation-protocol.ts';
import { baseName } from '../../core/paths.ts';
import type { Session } from '../../core/protocol.ts';
import { head, oneLine } from '../../core/text.ts';
import { WIKILINK } from '../../core/wikilink.ts';
import type { FeedState } from './feed.ts';

const TITLE_LENGTH = 60;

/** An empty, untitled thread. One that is already there is used again, so that none pile up. */
export async function startThread(session: Session, channel: string): Promise<Thread> {
  const { threads } = await session.request('threads', { channel });
  const spare = threads.find(({ title }) => title === UNTITLED);
  const said = spare && (await session.request('history', { channel: spare.channel, limit: 1 }));
  if (spare && said?.messages.length === 0) return spare;
  return (await session.request('createThread', { channel, title: UNTITLED })).thread;
}

/** Gives an untitled thread the start of its first message as its title. */
export function useFirstTitle(bridge: Session | undefined, thread: Thread | undefined, { messages, more }: FeedState) {
  const first = thread?.title === UNTITLED && !more ? messages?.find(({ kind }) => kind === 'person') : undefined;
  useEffect(() => {
    const title = first && titleFrom(first.text);
    // If this fails, the thread only stays untitled.
    if (thread && title) bridge?.request('retitleThread', { channel: thread.channel, title }).catch(() => undefined);
  }, [bridge, first?.id]);
}

function titleFrom(text: string): string {
  const lines = head(text, 10_000)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const line = oneLine(
    (lines.find((one) => !one.startsWith('>')) ?? lines[0] ?? '')
      .replace(WIKILINK, (_link, _embed, inside: string) => baseName(inside.split('|').at(-1) ?? ''))
      .replace(/^(?:[#>]+\s+|@\S+\s+)+/, ''),
  );
  return line.length <= TITLE_LENGTH ? line : `${head(line, TITLE_LENGTH).replace(/\s+\S*$/, '')}…`;
}
