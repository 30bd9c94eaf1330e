import { useState } from 'preact/hooks';
import type { Adoptable } from '../../../core/setup-protocol.ts';
import { Banner } from '../banner.tsx';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { SkipButton, type StepProps } from './step.tsx';

export function AdoptStep({ sources, onDone }: StepProps & { sources: Adoptable[] }) {
  const request = useRequest();
  const task = useTask();
  const [left, setLeft] = useState<string[]>([]);
  const paths = sources.filter(({ path, obstacle }) => !obstacle && !left.includes(path)).map(({ path }) => path);
  const adopt = () => task.run(() => request('adopt', { paths }).then(onDone));
  return (
    <>
      <p>
        This vault holds instructions for other agent programs. Vaultroom can copy their text. It copies no scripts or
        hooks, and the originals stay as they are.
      </p>
      <fieldset class="vr-setup-list">
        <legend>Copy as text</legend>
        {sources.map(({ path, kind, target, obstacle }) => (
          <label key={path} class="vr-setup-row">
            <input
              type="checkbox"
              disabled={obstacle !== undefined}
              checked={paths.includes(path)}
              onChange={({ currentTarget }) =>
                setLeft(currentTarget.checked ? left.filter((one) => one !== path) : [...left, path])
              }
            />
            <span class="vr-setup-name">
              {path} <small>{obstacle ?? `${kind === 'skill' ? 'Becomes' : 'Added to the end of'} ${target}`}</small>
            </span>
          </label>
        ))}
      </fieldset>
      {task.error && <Banner tone="error">{task.error}</Banner>}
      <div class="vr-setup-buttons">
        <button type="button" class="mod-cta" disabled={paths.length === 0} onClick={adopt}>
          Copy and continue
        </button>
        <SkipButton onDone={onDone} />
      </div>
    </>
  );
}
