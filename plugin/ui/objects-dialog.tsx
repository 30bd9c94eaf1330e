import { File, FileText, Image, LayoutDashboard, Table, type IconNode } from 'lucide';
import { useEffect, useState } from 'preact/hooks';
import type { ChannelState } from '../../core/channel-protocol.ts';
import { baseName, parentOf, withoutMd } from '../../core/paths.ts';
import type { Result } from '../../core/protocol.ts';
import { useHost } from './host.ts';
import { Icon } from './icon.tsx';
import { Day, matcher, Picker } from './picker.tsx';
import { useRequest } from './use-request.ts';
import { useTask } from './use-task.ts';

const ICONS: [RegExp, IconNode][] = [
  [/\.(?:md|txt|pdf|docx)$/i, FileText],
  [/\.(?:csv|tsv|xlsx|base)$/i, Table],
  [/\.canvas$/i, LayoutDashboard],
  [/\.(?:png|jpe?g|gif|webp|svg|avif)$/i, Image],
];

export function ObjectsDialog({ channel, onClose }: { channel: ChannelState; onClose: () => void }) {
  const host = useHost();
  const request = useRequest();
  const task = useTask();
  const [query, setQuery] = useState('');
  const [listed, setListed] = useState<Result<'objects'>>();
  useEffect(() => task.run(async () => setListed(await request('objects', { channel: channel.id }))), []);

  const matches = matcher(query);
  const choices = (listed?.objects ?? []).flatMap(({ path, changedAt }) => {
    const within = path.slice(`${listed?.folder}/`.length);
    if (!matches(within)) return [];
    const content = (
      <>
        <Icon icon={ICONS.find(([name]) => name.test(path))?.[1] ?? File} />
        <span dir="auto">
          {withoutMd(baseName(within))} <small>{parentOf(within)}</small>
        </span>
        <Day at={changedAt} />
      </>
    );
    return { key: path, content, choose: (click: MouseEvent) => host.openNote({ target: path }, click) };
  });
  const count =
    listed?.objects.length === 0
      ? 'None yet. What agents make here and what you attach is listed here.'
      : `${choices.length.toLocaleString()} found`;
  return (
    <Picker
      title={`Files in #${channel.name}`}
      label="Find by name"
      query={query}
      onQuery={setQuery}
      choices={choices}
      status={task.error ?? (listed ? count : 'Loading…')}
      onClose={onClose}
    />
  );
}
