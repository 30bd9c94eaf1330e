import type { Session } from '../../core/protocol.ts';

/** Where stderr is a log, a task gets a line only this often. */
const LOG_MS = 5000;

/** Shows the bridge's long jobs on stderr: on one line that is written over, in a terminal. Returns a function that ends that. */
export function showProgress(session: Session): () => void {
  const { stderr } = process;
  let shownAt = 0;
  const clear = () => {
    if (stderr.isTTY && shownAt > 0) stderr.write('\r\x1b[K');
    shownAt = 0;
  };
  const unsubscribe = session.subscribe((event) => {
    if (event.type !== 'progress') return;
    if (!event.progress) return clear();
    if (!stderr.isTTY && Date.now() - shownAt < LOG_MS) return;
    const [done, total] = [event.progress.done, event.progress.total].map((count) => count.toLocaleString('en'));
    clear();
    stderr.write(`${event.task}: ${done} of ${total}${stderr.isTTY ? '' : '\n'}`);
    shownAt = Date.now();
  });
  return () => {
    unsubscribe();
    clear();
  };
}
