import { useEffect, useRef, useState } from 'preact/hooks';
import { MOST_UNREAD } from '../../core/navigation-protocol.ts';
import type { Session } from '../../core/protocol.ts';
import type { Feed } from './feed.ts';
import { Store } from './store.ts';

/** A sync brings many events. The counts are read once in this time. */
const RELOAD_MS = 250;

/** The last conversation that a view of this program marked as read. */
const marked = new Store<string | undefined>(undefined);

/** By conversation id. */
export type Unread = ReadonlyMap<string, number>;

/** Without a bridge, nothing is unread. */
export function useUnread(bridge: Session | undefined): Unread {
  const [unread, setUnread] = useState<Unread>(new Map());
  useEffect(() => {
    if (!bridge) return setUnread(new Map());
    let timer: number | undefined;
    let isCurrent = true;
    const load = async () => {
      timer = undefined;
      const { conversations } = await bridge.request('unread', {});
      if (isCurrent) setUnread(new Map(conversations.map(({ channel, count }) => [channel, count])));
    };
    const loadSoon = () => (timer ??= window.setTimeout(() => void load().catch(() => undefined), RELOAD_MS));
    const unsubscribe = bridge.subscribe(({ type }) => ['message', 'history', 'room'].includes(type) && loadSoon());
    const unfollow = marked.follow((read) => {
      setUnread((known) => new Map([...known].filter(([id]) => id !== read)));
      loadSoon();
    });
    return () => {
      isCurrent = false;
      window.clearTimeout(timer);
      unsubscribe();
      unfollow();
    };
  }, [bridge]);
  return unread;
}

/** Marks the conversation as read while its end is in sight. Gives what the person had not watched arrive. */
export function useReading(bridge: Session | undefined, feed: Feed, isAtEnd: boolean) {
  const [missed, setMissed] = useState<{ first: string; count: number }>();
  const wasAtEnd = useRef(false);
  const { messages, latest } = feed.store.value;
  useEffect(() => {
    const hasWatched = wasAtEnd.current;
    wasAtEnd.current = isAtEnd && messages !== undefined;
    if (!bridge || !wasAtEnd.current) return;
    bridge.request('markRead', { channel: feed.channel }).then(
      ({ first, count }) => {
        if (first === undefined) return;
        marked.set(feed.channel);
        if (!hasWatched || !feed.cameLive(first)) setMissed({ first, count });
      },
      () => undefined,
    );
  }, [bridge, isAtEnd, messages, latest]);
  return { missed, forget: () => setMissed(undefined) };
}

/** In a channel and its threads. */
export function unreadIn(unread: Unread, channel: string): number {
  return [...unread].reduce((sum, [id, count]) => (`${id}/`.startsWith(`${channel}/`) ? sum + count : sum), 0);
}

export function formatUnread(count: number): string {
  return count < MOST_UNREAD ? String(count) : `${MOST_UNREAD - 1}+`;
}

export function UnreadBadge({ count }: { count: number | undefined }) {
  return count ? (
    <span class="vr-badge vr-unread">
      {formatUnread(count)}
      <span class="vr-spoken"> unread</span>
    </span>
  ) : null;
}
