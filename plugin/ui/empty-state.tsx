import { type IconNode } from 'lucide';
import type { ComponentChildren } from 'preact';
import { Icon } from './icon.tsx';

export function EmptyState({ icon, title, children }: { icon: IconNode; title: string; children: ComponentChildren }) {
  return (
    <div class="vr-empty" role="status">
      <Icon icon={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
