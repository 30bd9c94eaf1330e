import type { SettingControl, SettingDefinitionPage } from 'obsidian';
import { messageOf } from '../../../../core/errors.ts';
import { fold } from '../../../../core/paths.ts';
import { secretLinks, setSecretLink } from '../../setup/secret-links.ts';
import { statusRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

export const LOCAL = 'local';

export function keysPage(state: SettingsState): SettingDefinitionPage {
  const hosted = state.providers.value?.providers.filter(({ id }) => id !== LOCAL) ?? [];
  const ready = hosted.filter((provider) => provider.ready).map(({ name }) => name);
  const about = 'A key stays in Obsidian’s keychain and in this device’s folder, never in the vault.';
  return {
    type: 'page',
    name: 'API keys',
    desc: 'For OpenAI, Anthropic, Google, OpenRouter and others.',
    displayValue: ready.length > 2 ? `${ready.length} providers` : ready.join(', '),
    items: [
      statusRow('Where keys are kept', state.providers, () => about),
      {
        type: 'group',
        heading: 'Providers',
        search: { placeholder: 'Find a provider…', match: ({ name }, query) => fold(name).includes(fold(query)) },
        items: hosted.map(({ id, name, ready }) => ({
          name,
          desc: ready ? 'Ready on this device.' : '',
          aliases: ['API key'],
          control: keyControl(state, id),
        })),
      },
    ],
  };
}

/** The control's value is a secret's name. The bridge cannot read the keychain, and is handed the key. */
export function keyControl(state: SettingsState, provider: string): SettingControl {
  const { app, host } = state;
  const save = async (secret: string) => {
    const key = secret && host.setup?.readSecret(secret);
    await state.request('setProvider', { provider, key });
    if (key) await host.setup?.storeKey(provider, key, secret);
    else setSecretLink(app, provider);
  };
  return {
    type: 'secret',
    key: state.bind(`key:${provider}`, secretLinks(app)[provider]?.secret ?? '', save),
    validate: (secret) => secretFault(state, secret),
  };
}

export function secretFault({ host }: SettingsState, secret: string): string | undefined {
  try {
    if (secret) host.setup?.readSecret(secret);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
