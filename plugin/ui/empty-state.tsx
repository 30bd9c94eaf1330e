import type { ComponentChildren } from 'preact';
import { Icon, type IconName } from './icon.tsx';

export function EmptyState({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }) {
  return (
    <div class="vr-empty" role="status">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
