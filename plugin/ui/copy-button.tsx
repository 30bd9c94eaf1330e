import { Check, Copy, TriangleAlert } from 'lucide';
import { useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

const LOOKS = {
  ready: { icon: Copy, label: undefined },
  copied: { icon: Check, label: 'Copied' },
  refused: { icon: TriangleAlert, label: 'The clipboard is not available' },
} as const;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [state, setState] = useState<keyof typeof LOOKS>('ready');
  const copy = ({ view }: MouseEvent) => {
    // In a pop-out window, only that window has the focus that the clipboard asks for.
    void (view ?? window).navigator.clipboard
      .writeText(text)
      .then(
        () => setState('copied'),
        () => setState('refused'),
      )
      .then(() => window.setTimeout(() => setState('ready'), 1500));
  };
  return (
    <button
      type="button"
      class="clickable-icon vr-icon-button vr-copy"
      aria-label={LOOKS[state].label ?? label}
      onClick={copy}
    >
      <Icon icon={LOOKS[state].icon} />
    </button>
  );
}
