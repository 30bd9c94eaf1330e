// Obsidian's icons are Lucide's.
import { LoaderCircle, type IconNode } from 'lucide';
import { h } from 'preact';

export function Icon({ icon }: { icon: IconNode }) {
  return (
    <svg class={icon === LoaderCircle ? 'vr-icon vr-icon-spinner' : 'vr-icon'} viewBox="0 0 24 24" aria-hidden="true">
      {icon.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

/** Obsidian shows an `aria-label` as a tooltip. */
export function IconButton({ icon, label, onClick }: { icon: IconNode; label: string; onClick: () => void }) {
  return (
    <button type="button" class="clickable-icon vr-icon-button" aria-label={label} onClick={onClick}>
      <Icon icon={icon} />
    </button>
  );
}
