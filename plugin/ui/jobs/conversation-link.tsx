import type { ComponentChildren } from 'preact';
import { useHost } from '../host.ts';

/** Shows a channel or a thread in this view, and closes any dialog. */
export function ConversationLink({ to, children }: { to: string; children: ComponentChildren }) {
  const { wish } = useHost();
  const open = (click: MouseEvent) => {
    click.preventDefault();
    wish.set({ conversation: to });
  };
  return (
    <a class="vr-note-link" href="#" dir="auto" onClick={open}>
      {children}
    </a>
  );
}
