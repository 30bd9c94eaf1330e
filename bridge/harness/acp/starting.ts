import { basename } from 'node:path';
import type { AgentProcess, Link } from './agent-process.ts';
import { type Circumstances, type Ending, failed, troubleOf } from './trouble.ts';

const TICK_MS = 1000;
/** A start through npx that takes longer than this may be fetching the package. */
const CACHED_START_MS = 5000;

export interface StartTiming {
  startMs: number;
  /** In place of `startMs` for a command that may have to download the program. */
  downloadMs: number;
}

/** Waits for a process to be ready, and says each second how that is going. An `Ending` when it never is. */
export async function awaitStart(
  running: AgentProcess,
  about: Circumstances,
  { startMs, downloadMs }: StartTiming,
  signal: AbortSignal,
  show: (text: string) => void,
): Promise<Link | Ending> {
  if (running.isReady) return running.ready;
  const { name, command } = about.program;
  const mayDownload = /^(npx|bunx|pnpx|uvx)\b/i.test(basename(command));
  const limitMs = mayDownload ? downloadMs : startMs;
  const { promise: gaveUp, resolve: giveUp } = deferred();
  const tick = () => {
    const ms = Date.now() - running.startedAt;
    if (ms >= limitMs) {
      const check = mayDownload ? 'the network' : 'that its command speaks ACP and asks nothing in a terminal';
      giveUp(failed(`${name} was not ready after ${Math.round(limitMs / 1000)} seconds. Check ${check}, then retry.`));
    } else if (mayDownload && ms > CACHED_START_MS)
      show(`Starting ${name}, which is downloaded the first time (${Math.round(ms / 1000)} s)`);
  };
  const stop = () => giveUp({ end: 'stopped' });
  const timer = setInterval(tick, Math.min(TICK_MS, limitMs));
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  show(`Starting ${name}`);
  const ready = running.ready.catch((error: unknown) => troubleOf(error, running, about));
  try {
    return await Promise.race([ready, gaveUp]);
  } finally {
    clearInterval(timer);
    signal.removeEventListener('abort', stop);
  }
}

function deferred(): { promise: Promise<Ending>; resolve: (ending: Ending) => void } {
  let resolve: (ending: Ending) => void = () => undefined;
  const promise = new Promise<Ending>((settle) => (resolve = settle));
  return { promise, resolve };
}
