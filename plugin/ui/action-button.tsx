import { Check, type IconNode } from 'lucide';
import { useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

const DONE_MS = 1500;

interface Props {
  icon: IconNode;
  label: string;
  /** Its name for a moment, once it has worked. */
  done: string;
  /** `view` is the button's window: in a pop-out, only that one has the focus. */
  run: (view: Window) => Promise<unknown>;
  onFailure: (error: unknown) => void;
}

/** An icon button that shows a tick when its work is done. */
export function ActionButton({ icon, label, done, run, onFailure }: Props) {
  const [state, setState] = useState<'ready' | 'busy' | 'done'>('ready');
  const act = async (view: Window) => {
    setState('busy');
    try {
      await run(view);
      setState('done');
      view.setTimeout(() => setState('ready'), DONE_MS);
    } catch (error) {
      setState('ready');
      onFailure(error);
    }
  };
  return (
    <button
      type="button"
      class="clickable-icon vr-icon-button"
      aria-label={state === 'done' ? done : label}
      // A double click would insert or save twice.
      onClick={({ currentTarget, detail }) =>
        state !== 'busy' && detail < 2 && void act(currentTarget.ownerDocument.defaultView ?? window)
      }
    >
      <Icon icon={state === 'done' ? Check : icon} />
    </button>
  );
}
