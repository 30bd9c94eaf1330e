import type { ComponentChildren } from 'preact';
import type { Wikilink } from '../../core/wikilink.ts';
import { useHost } from './host.ts';

/** A link that the Host opens. Its `href` only makes it a link for the keyboard: the target never becomes a URL. */
export function NoteLink({ link, children }: { link: Wikilink; children: ComponentChildren }) {
  const host = useHost();
  const open = (click: MouseEvent) => {
    if (click.button > 1) return;
    click.preventDefault();
    host.openNote(link, click);
  };
  return (
    <a
      class="vr-note-link"
      href="#"
      title={host.reading ? undefined : link.target}
      onClick={open}
      onAuxClick={open}
      onMouseOver={(hover) => host.reading?.preview(link, hover, hover.currentTarget)}
    >
      {children}
    </a>
  );
}
