import { createContext } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import { baseName, parentOf } from '../../../core/paths.ts';
import { useHost } from '../host.ts';
import { NoteLink } from '../note-link.tsx';
import { useRequest } from '../use-request.ts';

/** The path of the note whose text is drawn. A message has none. */
export const SourceContext = createContext('');

/** An image of the vault, or a link to it when it cannot be shown. `label` may end in a size: `A map|300` or `300x200`. */
export function VaultImage({ target, label }: { target: string; label: string }) {
  const { reading } = useHost();
  const request = useRequest();
  const from = useContext(SourceContext);
  const targets = useMemo(() => targetsOf(target, from), [target, from]);
  const [fetched, setFetched] = useState<{ targets: string[]; url?: string }>();
  const fail = () => setFetched({ targets });
  useEffect(() => {
    if (!reading) request('image', { targets }).then(({ url }) => setFetched({ targets, url }), fail);
  }, [targets]);

  const url = fetched?.targets === targets ? fetched.url : reading?.imageUrl(targets);
  const [size = '', width, height] = /(?:^|\|)\s*(\d{1,4})(?:x(\d{1,4}))?\s*$/.exec(label) ?? [];
  const alt = label.slice(0, label.length - size.length) || baseName(target);
  if (url === undefined) return <NoteLink link={{ target: targets.at(-1) ?? target }}>{alt}</NoteLink>;
  const aspectRatio = height && `${width} / ${height}`;
  return <img src={url} alt={alt} width={width} style={{ aspectRatio }} decoding="async" onError={fail} />;
}

/** The path counted from the note's folder, then the path as the end of any in the vault. */
function targetsOf(target: string, from: string): string[] {
  const walk = (path: string) =>
    path
      .split('/')
      .reduce<string[]>(
        (parts, part) => (part === '..' ? parts.slice(0, -1) : part === '.' || part === '' ? parts : [...parts, part]),
        [],
      )
      .join('/');
  return [...new Set([walk(target.startsWith('/') ? target : `${parentOf(from)}/${target}`), walk(target)])];
}
