import { useEffect, useState } from 'preact/hooks';
import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import type { Session } from '../../core/protocol.ts';

/** A sync or a busy thread brings many events. The list is read once in this time. */
const RELOAD_MS = 100;

/** A subagent's thread is among them only while it is the one `wanted`. */
async function readThreads(session: Session, channel: string, wanted: string): Promise<Thread[]> {
  const { threads } = await session.request('threads', { channel });
  if (wanted === '' || threads.some(({ id }) => id === wanted)) return threads;
  // It is refused for a thread that is gone, which the view then says.
  const found = await session.request('subagentThread', { channel: `${channel}/${wanted}` }).catch(() => undefined);
  return found?.thread ? [found.thread, ...threads] : threads;
}

/**
 * A channel's threads, kept current; undefined until they are known. `isFresh` once they were read after the thread
 * `wanted` was chosen, so that a missing one is really gone. `put` shows one ahead of the next reading.
 */
export function useThreads(session: Session | undefined, { id, isMember }: ChannelState, wanted: string) {
  const [known, setKnown] = useState<{ channel: string; threads: Thread[]; wanted?: string }>();
  useEffect(() => {
    if (!session || !isMember) return;
    let timer: number | undefined;
    let isCurrent = true;
    const load = () => {
      timer = undefined;
      // What fails here fails for the channel's history too, which shows the cause.
      readThreads(session, id, wanted).then(
        (threads) => isCurrent && setKnown({ channel: id, threads, wanted }),
        () => undefined,
      );
    };
    const unsubscribe = session.subscribe((event) => {
      if ((event.type === 'history' || event.type === 'message') && event.channel.startsWith(`${id}/`))
        timer ??= window.setTimeout(load, RELOAD_MS);
    });
    load();
    return () => {
      isCurrent = false;
      window.clearTimeout(timer);
      unsubscribe();
    };
  }, [session, id, isMember, wanted]);
  const threads = isMember && known?.channel === id ? known.threads : undefined;
  const put = (thread: Thread) =>
    setKnown({ channel: id, threads: [thread, ...(threads ?? []).filter((one) => one.id !== thread.id)] });
  return { threads, isFresh: threads !== undefined && known?.wanted === wanted, put };
}
