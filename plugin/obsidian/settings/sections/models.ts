import type { SettingDefinitionPage } from 'obsidian';
import type { Result } from '../../../../core/protocol.ts';
import { setSecretLink } from '../../setup/secret-links.ts';
import { roomRow } from '../room-row.ts';
import { buttonRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';
import { textRow, type TextLook } from '../text-row.ts';
import { keyControl, keysPage, LOCAL } from './keys.ts';

/** Has a field suggest the models that this device can use. */
export function modelChoices(state: SettingsState): Pick<TextLook, 'choices' | 'onDrawn'> {
  return {
    onDrawn: () => state.providers.watch(),
    choices: () =>
      (state.providers.value?.providers ?? [])
        .filter(({ ready }) => ready)
        .flatMap((provider) => provider.models.map(({ id }) => `${provider.id}/${id}`)),
  };
}

export function modelsPage(state: SettingsState, { values }: Result<'settings'>): SettingDefinitionPage {
  const inUse = state.online?.room.model;
  const isOverridden = inUse !== undefined && values !== undefined && inUse !== values.model;
  const test = async () => {
    // The click has just ended the typing, whose save is on its way.
    const model = state.drafts.get('model')?.to.trim() || state.online?.room.model;
    if (!model) throw new Error('Choose a default model first.');
    const { milliseconds } = await state.request('testModel', { model });
    return `${model} answered in ${(milliseconds / 1000).toFixed(1)} s.`;
  };
  return {
    type: 'page',
    name: 'Models',
    desc: 'The default model, API keys and a local server.',
    displayValue: inUse ?? 'None',
    status: (inUse ?? state.online?.room.harness) ? null : 'warning',
    items: [
      roomRow(state, 'model', {
        name: 'Default model',
        desc: `For agents on Pi that name none. Give its provider a key or an address first.${isOverridden ? ` On this device, VAULTROOM_MODEL puts ${inUse} in its place.` : ''}`,
        placeholder: 'provider/model',
        ...modelChoices(state),
      }),
      roomRow(state, 'routerModel', {
        name: 'Router model',
        desc: 'A small, fast one that picks who answers and writes summaries. It sees every agent’s chat and memories.',
        placeholder: 'The default model',
        ...modelChoices(state),
      }),
      buttonRow(state, {
        name: 'Test the default model',
        desc: 'Sends one small request, with nothing from the vault.',
        label: 'Test',
        run: test,
      }),
      keysPage(state),
      {
        type: 'group',
        heading: 'Local server',
        items: [
          textRow(state, {
            key: 'baseUrl',
            name: 'Address',
            desc: 'Of an OpenAI-compatible server. Its models are called local/<id>. Set on each device.',
            aliases: ['Ollama', 'LM Studio', 'llama.cpp', 'base URL'],
            placeholder: 'http://localhost:11434/v1',
            read: () => state.settings.value?.device.baseUrl ?? '',
            async save(baseUrl) {
              await state.request('setProvider', { provider: LOCAL, baseUrl });
              // A key is sent only to the address that it was given for.
              setSecretLink(state.app, LOCAL);
            },
          }),
          {
            name: 'Key',
            desc: 'Only if the server asks for one. After a change of address, choose it again.',
            control: keyControl(state, LOCAL),
          },
        ],
      },
    ],
  };
}
