import { useEffect, useState } from 'preact/hooks';
import type { Progress, Session } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';

/** The bridge's long jobs, such as a first index. */
export function ProgressBanners({ session }: { session: Session }) {
  const [tasks, setTasks] = useState<Record<string, Progress | undefined>>({});
  useEffect(() => {
    setTasks({});
    return session.subscribe((event) => {
      if (event.type === 'progress') setTasks((known) => ({ ...known, [event.task]: event.progress }));
    });
  }, [session]);

  return (
    <>
      {Object.entries(tasks).map(
        ([task, progress]) =>
          progress && (
            <Banner key={task} tone="busy">
              {task} {progress.total > 0 && <progress aria-label={task} value={progress.done} max={progress.total} />}
            </Banner>
          ),
      )}
    </>
  );
}
