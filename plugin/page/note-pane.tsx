import { ArrowLeft, X } from 'lucide';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { baseName, isNote, withoutMd } from '../../core/paths.ts';
import type { Result } from '../../core/protocol.ts';
import type { Wikilink } from '../../core/wikilink.ts';
import { Banner } from '../ui/banner.tsx';
import { sessionOf } from '../ui/connection.ts';
import { HostContext, useHost, type Host } from '../ui/host.ts';
import { IconButton } from '../ui/icon.tsx';
import { Markdown, PAGE_CHARACTERS } from '../ui/markdown/markdown.tsx';
import { SourceContext } from '../ui/markdown/vault-image.tsx';
import { useStore, type Store } from '../ui/store.ts';
import { readableNote } from './note-text.ts';

/** The links followed since the pane opened. The last is shown; none closes the pane. */
export type Trail = Wikilink[];

type Opened = { link: Wikilink } & ({ note: Result<'note'> } | { error: string });

/** Shows the note behind a wikilink, read-only. */
export function NotePane({ trail }: { trail: Store<Trail> }) {
  const links = useStore(trail);
  const link = links.at(-1);
  return link ? <OpenPane link={link} trail={trail} /> : null;
}

function OpenPane({ link, trail }: { link: Wikilink; trail: Store<Trail> }) {
  const outer = useHost();
  const pane = useRef<HTMLElement>(null);
  const [opened, setOpened] = useState<Opened>();
  const note = opened && 'note' in opened ? opened.note : undefined;

  useEffect(() => {
    let isCurrent = true;
    const read = async () => sessionOf(outer.connection).request('note', { target: link.target });
    read().then(
      (found) => isCurrent && setOpened({ link, note: found }),
      (error) => isCurrent && setOpened({ link, error: messageOf(error) }),
    );
    return () => (isCurrent = false);
  }, [link]);

  useLayoutEffect(() => {
    const opener = document.activeElement;
    return () => opener instanceof HTMLElement && opener.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => pane.current?.focus(), [link]);

  const host = useMemo<Host>(
    () => ({
      ...outer,
      openNote: (next) => trail.set([...trail.value, { ...next, target: next.target || (note?.path ?? '') }]),
    }),
    [note],
  );
  const close = () => trail.set([]);
  const path = note?.path ?? link.target;

  return (
    <aside
      class="vaultroom note-pane"
      ref={pane}
      tabIndex={-1}
      aria-labelledby="note-title"
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <div class="vr-header">
        {trail.value.length > 1 && (
          <IconButton icon={ArrowLeft} label="Back" onClick={() => trail.set(trail.value.slice(0, -1))} />
        )}
        <strong id="note-title" title={path}>
          {withoutMd(baseName(path))}
        </strong>
        <IconButton icon={X} label="Close the note" onClick={close} />
      </div>
      <HostContext.Provider value={host}>
        {opened && 'error' in opened && <Banner tone="error">{opened.error}</Banner>}
        {note && (
          <SourceContext.Provider value={note.path}>
            <NoteBody key={opened} note={note} anchor={opened?.link.anchor} />
          </SourceContext.Provider>
        )}
      </HostContext.Provider>
    </aside>
  );
}

function NoteBody({ note: { path, text }, anchor }: { note: Result<'note'>; anchor?: string }) {
  const target = useRef<HTMLDivElement>(null);
  const { before, after } = useMemo(
    () => (isNote(path) ? readableNote(text, anchor) : { before: '', after: `~~~~~~~~\n${text}` }),
    [],
  );
  const isCited = before.trim() !== '';
  const [showsStart, setShowsStart] = useState(before.length <= PAGE_CHARACTERS);
  useLayoutEffect(() => {
    const body = target.current?.parentElement;
    if (!isCited || !body) return;
    // A long note is drawn over several frames, and the cited place is held until that is done.
    const observer = new ResizeObserver(() => {
      target.current?.scrollIntoView();
      if (!body.querySelector('.vr-undrawn')) observer.disconnect();
    });
    for (const child of body.children) observer.observe(child);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="note-body" tabIndex={0}>
      {showsStart ? (
        <Markdown text={before} />
      ) : (
        <button type="button" onClick={() => setShowsStart(true)}>
          Show the start of the note
        </button>
      )}
      <div ref={target} class={isCited ? 'note-cited' : undefined}>
        <Markdown text={after} />
      </div>
    </div>
  );
}
