import { useEffect } from 'preact/hooks';
import type { ProviderListing } from '../../../core/protocol.ts';
import { useHost } from '../host.ts';
import { Field } from './field.tsx';
import { draftOf, LOCAL, type Draft } from './model-draft.ts';
import { useServerModels } from './use-server-models.ts';

/** Offered first, in this order. */
const USUAL = [LOCAL, 'anthropic', 'openai', 'google', 'openrouter'];
const SERVERS = 'Usually localhost:11434 for Ollama, localhost:1234 for LM Studio and localhost:8080 for llama.cpp.';

interface Props {
  providers: ProviderListing[];
  /** The draft's provider is given, and is not asked for. */
  isFixed: boolean;
  draft: Draft;
  onChange: (draft: Draft) => void;
}

export function ModelFields({ providers, isFixed, draft, onChange }: Props) {
  const secrets = useHost().setup?.secrets() ?? [];
  const server = useServerModels();
  const provider = providers.find(({ id }) => id === draft.provider);
  const isLocal = draft.provider === LOCAL;
  const needsAddress = isLocal || draft.provider === 'azure';
  const keeps = provider?.ready ? ' Leave it empty to keep the present one.' : '';
  const listed = draft.address && isLocal ? server.ids?.map((id) => ({ id, name: id })) : provider?.models;
  const models = listed ?? [];

  const [only] = models.length === 1 ? models : [];
  useEffect(() => {
    if (only && draft.model === '') onChange({ ...draft, model: only.id });
  }, [only?.id]);

  const change = (next: Draft) => {
    onChange(next);
    server.list(next);
  };
  const text = (name: 'address' | 'key' | 'model') => ({
    value: draft[name],
    spellcheck: false,
    autocomplete: 'off',
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      onChange({ ...draft, [name]: currentTarget.value }),
    onChange: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      name !== 'model' && server.list({ ...draft, [name]: currentTarget.value }),
  });
  const address = (
    <Field label="Address" hint={`${isLocal ? SERVERS : 'The key is sent only there.'}${needsAddress ? keeps : ''}`}>
      {(control) => <input type="text" required={needsAddress && !provider?.ready} {...control} {...text('address')} />}
    </Field>
  );
  const keyHint = `${isLocal ? 'Only if the server asks for one. ' : ''}Kept on this device, never in the vault.${isLocal ? '' : keeps}`;

  return (
    <>
      {!isFixed && (
        <Field label="Provider" hint="It receives your messages and the notes that agents read.">
          {(control) => (
            <select
              class="dropdown"
              required
              {...control}
              value={provider?.id ?? ''}
              // A key typed for one provider must not go to another.
              onChange={({ currentTarget }) => change(draftOf(currentTarget.value))}
            >
              <option value="" disabled>
                Choose a provider
              </option>
              {inOrder(providers).map(({ id, name, ready }) => (
                <option key={id} value={id}>
                  {ready ? `${name} (set up)` : name}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      {needsAddress && address}
      {secrets.length > 0 && (
        <Field
          label="Secret"
          hint={draft.secret && 'When you change it in Obsidian’s keychain, agents use the new key.'}
        >
          {(control) => (
            <select
              class="dropdown"
              {...control}
              value={draft.secret}
              onChange={({ currentTarget }) => change({ ...draft, key: '', secret: currentTarget.value })}
            >
              <option value="">None from the keychain</option>
              {secrets.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Field>
      )}
      {!draft.secret && (
        <Field label="API key" hint={keyHint}>
          {(control) => <input type="password" {...control} {...text('key')} />}
        </Field>
      )}
      <Field label="Model" hint={isLocal ? (server.news ?? 'It must be able to call tools.') : undefined}>
        {(control) =>
          models.length === 0 ? (
            <input type="text" required {...control} {...text('model')} />
          ) : (
            <select
              class="dropdown"
              required
              {...control}
              value={draft.model}
              onChange={({ currentTarget }) => onChange({ ...draft, model: currentTarget.value })}
            >
              {!models.some(({ id }) => id === draft.model) && (
                <option value={draft.model}>{draft.model || 'Choose a model'}</option>
              )}
              {models.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          )
        }
      </Field>
      {provider && !needsAddress && (
        <details key={provider.id} class="vr-setup-more">
          <summary>Use a gateway</summary>
          {address}
        </details>
      )}
    </>
  );
}

function inOrder(providers: ProviderListing[]): ProviderListing[] {
  const rank = ({ id }: ProviderListing) => (USUAL.includes(id) ? USUAL.indexOf(id) : USUAL.length);
  return [...providers].sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}
