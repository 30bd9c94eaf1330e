import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Completion } from '../../../core/composer-protocol.ts';
import { triggerAt, type Trigger } from './trigger.ts';

export interface Offered {
  trigger: Trigger;
  options: Completion[];
  active: number;
}

/** Follows the cursor in `field`, and holds the options for what is typed there. */
export function useSuggester(
  field: RefObject<HTMLTextAreaElement | null>,
  find: (trigger: Trigger) => Promise<Completion[]>,
) {
  const [offered, setOffered] = useState<Offered>();
  // Keys can come faster than renders, so they read this.
  const now = useRef<{ key?: string; offered?: Offered; pending?: Promise<void>; dismissed?: number }>({}).current;
  const show = (next?: Offered) => setOffered((now.offered = next));

  const close = () => {
    [now.key, now.pending] = [undefined, undefined];
    show();
  };

  return {
    offered,
    close,
    /** The options, or a promise while they are not yet those for the text. */
    current: () => now.pending ?? now.offered,
    follow() {
      const { value = '', selectionStart = 0, selectionEnd } = field.current ?? {};
      const trigger = selectionStart === selectionEnd ? triggerAt(value, selectionStart) : undefined;
      if (trigger?.from !== now.dismissed) now.dismissed = undefined;
      if (!trigger || now.dismissed !== undefined) return close();
      const key = JSON.stringify(trigger);
      if (key === now.key) return;
      now.key = key;
      // With no connection there is nothing to offer, and a banner says why.
      const pending = find(trigger)
        .catch(() => [])
        .then((options) => {
          if (now.pending !== pending) return;
          now.pending = undefined;
          show(options.length > 0 ? { trigger, options, active: 0 } : undefined);
        });
      now.pending = pending;
    },
    /** Closes the list until another word begins. */
    dismiss() {
      const { value = '', selectionStart = 0 } = field.current ?? {};
      now.dismissed = triggerAt(value, selectionStart)?.from;
      close();
    },
    activate(place: (active: number) => number) {
      if (!now.offered) return;
      const { active, options } = now.offered;
      show({ ...now.offered, active: (place(active) + options.length) % options.length });
    },
  };
}
