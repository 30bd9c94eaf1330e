import { X } from 'lucide';
import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ProviderListing } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import { sessionOf } from './connection.ts';
import { useHost } from './host.ts';
import { IconButton } from './icon.tsx';
import { useTask } from './use-task.ts';

const LOCAL = 'local';

/** Chooses the vault's model. `current` is the one in use, as `<provider>/<model id>`. */
export function ModelForm({ current = '', onClose }: { current?: string; onClose: () => void }) {
  const { connection } = useHost();
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [providers, setProviders] = useState<ProviderListing[]>([]);
  const [providerId = '', ...modelId] = current.split('/');
  const [fields, setFields] = useState({ provider: providerId, model: modelId.join('/'), key: '', address: '' });
  const task = useTask();
  const provider = providers.find((listed) => listed.id === fields.provider);
  const isLocal = fields.provider === LOCAL;

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    task.run(async () => setProviders((await sessionOf(connection).request('providers', {})).providers));
  }, []);

  const close = () => dialog.current?.close();
  const bind = (name: keyof typeof fields) => ({
    id: `${id}-${name}`,
    'aria-describedby': `${id}-${name}-hint`,
    value: fields[name],
    spellcheck: false,
    autocomplete: 'off',
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      setFields({ ...fields, [name]: currentTarget.value }),
  });
  const save = (submit: Event) => {
    submit.preventDefault();
    task.run(async () => {
      await sessionOf(connection).request('setModel', {
        model: `${fields.provider}/${fields.model.trim()}`,
        key: fields.key.trim() || undefined,
        baseUrl: fields.address.trim() || undefined,
      });
      close();
    });
  };
  const keeps = provider?.ready ? ' Leave it empty to keep the present one.' : '';

  return (
    <dialog class="vr-dialog" ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form onSubmit={save}>
        <h2 id={id}>Add a model</h2>
        <Field id={`${id}-provider`} label="Provider" hint="It receives your messages and the notes that agents read.">
          <select
            class="dropdown"
            id={`${id}-provider`}
            aria-describedby={`${id}-provider-hint`}
            required
            value={provider?.id ?? ''}
            // A key typed for one provider must not go to another.
            onChange={({ currentTarget }) =>
              setFields({ provider: currentTarget.value, model: '', key: '', address: '' })
            }
          >
            <option value="" disabled>
              Choose a provider
            </option>
            {providers.map((listed) => (
              <option key={listed.id} value={listed.id}>
                {listed.ready ? `${listed.name} (set up)` : listed.name}
              </option>
            ))}
          </select>
        </Field>
        {isLocal && (
          <Field id={`${id}-address`} label="Address" hint={`Of an OpenAI-compatible server, such as Ollama.${keeps}`}>
            <input
              type="text"
              required={!provider?.ready}
              placeholder="http://localhost:11434/v1"
              {...bind('address')}
            />
          </Field>
        )}
        <Field id={`${id}-model`} label="Model" hint={isLocal ? 'Its id on that server.' : 'Type to see suggestions.'}>
          <input type="text" required list={`${id}-models`} {...bind('model')} />
          <datalist id={`${id}-models`}>
            {provider?.models.map((model) => (
              <option key={model.id} value={model.id} label={model.name} />
            ))}
          </datalist>
        </Field>
        <Field
          id={`${id}-key`}
          label="API key"
          hint={`${isLocal ? 'Only if the server asks for one. ' : ''}Kept on this device, never in the vault.${isLocal ? '' : keeps}`}
        >
          <input type="password" {...bind('key')} />
        </Field>
        {task.error && <Banner tone="error">{task.error}</Banner>}
        <div class="vr-dialog-buttons">
          <button type="submit" class="mod-cta" disabled={task.isBusy}>
            Use this model
          </button>
          <button type="button" onClick={close}>
            Cancel
          </button>
        </div>
        <IconButton icon={X} label="Close" onClick={close} />
      </form>
    </dialog>
  );
}

function Field({
  id,
  label,
  hint,
  children,
}: {
  id: string;
  label: string;
  hint: string;
  children: ComponentChildren;
}) {
  return (
    <div class="vr-field">
      <label for={id}>{label}</label>
      {children}
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}
