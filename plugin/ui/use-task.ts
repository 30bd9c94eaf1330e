import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';

/** Runs what a person asked for, one at a time, and holds the reason when it fails. */
export function useTask() {
  const isRunning = useRef(false);
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const perform = async (task: () => Promise<unknown>) => {
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await task();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: messageOf(error) });
    }
    isRunning.current = false;
  };
  const run = (task: () => Promise<unknown>) => {
    if (!isRunning.current) void perform(task);
  };
  return { ...state, run };
}
