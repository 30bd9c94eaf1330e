import { X } from 'lucide';
import { IconButton } from '../icon.tsx';

export function Help({ isTouch, onClose }: { isTouch: boolean; onClose: () => void }) {
  const rows = [
    ['@', 'Call someone'],
    ['[[', 'Give agents a note'],
    ['#', 'Add a tag'],
    ['/', 'Run a command or a skill'],
    ...(isTouch
      ? []
      : [
          ['↑', 'Your last message'],
          ['Shift+Enter', 'Start a new line'],
        ]),
  ];
  return (
    <div class="vr-composer-help" role="status">
      <dl>
        {rows.map(([key, effect]) => (
          <>
            <dt>{key}</dt>
            <dd>{effect}</dd>
          </>
        ))}
      </dl>
      <IconButton icon={X} label="Close help" onClick={onClose} />
    </div>
  );
}
