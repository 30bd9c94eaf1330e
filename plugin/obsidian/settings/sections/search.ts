import type { SettingDefinitionPage } from 'obsidian';
import type { Result } from '../../../../core/protocol.ts';
import { buttonRow, statusRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';
import { secretFault } from './keys.ts';

const SMALL_MODEL = 'Xenova/all-MiniLM-L6-v2';
const FIELDS = { model: 'meaning:model', baseUrl: 'meaning:baseUrl', secret: 'meaning:secret' };

/** The fields are a form: a server gets the vault's text, so nothing is used before the button is pressed. */
export function searchPage(state: SettingsState, { device: { meaning } }: Result<'settings'>): SettingDefinitionPage {
  const stored = { model: meaning?.model ?? '', baseUrl: meaning?.baseUrl ?? '', secret: '' };
  const valueOf = (field: keyof typeof FIELDS) => state.drafts.get(FIELDS[field])?.to ?? stored[field];
  const keyOf = (field: keyof typeof FIELDS) =>
    state.bind(FIELDS[field], valueOf(field), (to, from) => state.drafts.set(FIELDS[field], { from, to }));
  const apply = async (choice: { model?: string; baseUrl?: string; key?: string }) => {
    await state.request('setMeaning', choice);
    await Promise.all([state.settings.refresh(), state.meaning.refresh()]);
    for (const key of Object.values(FIELDS)) state.drafts.delete(key);
    state.changes.set({});
  };
  const use = buttonRow(state, {
    name: 'Use this model',
    desc: 'It is tried first. A model that runs here is downloaded once from Hugging Face.',
    label: meaning ? 'Apply' : 'Turn on',
    async run() {
      const secret = valueOf('secret');
      const key = secret ? state.host.setup?.readSecret(secret) : undefined;
      await apply({ model: valueOf('model').trim() || SMALL_MODEL, baseUrl: valueOf('baseUrl') || undefined, key });
    },
  });
  const off = buttonRow(state, {
    name: 'Stop searching by meaning',
    desc: 'Keywords then answer alone.',
    label: 'Turn off',
    run: () => apply({}),
  });
  return {
    type: 'page',
    name: 'Search',
    desc: 'Also find notes that share no word with the question.',
    displayValue: meaning ? 'Keywords and meaning' : 'Keywords',
    items: [
      statusRow('Search by meaning', state.meaning, describe, { polls: true }),
      {
        name: 'Embedding model',
        desc: 'A Hugging Face model or a full path to run here, the id on the server below, local/<id>, or openai/text-embedding-3-small. The default knows only English.',
        aliases: ['semantic search', 'vector', 'meaning'],
        control: { type: 'text', key: keyOf('model'), placeholder: SMALL_MODEL },
      },
      {
        name: 'Embedding server',
        desc: 'An OpenAI-compatible address, if the model is on one. A server is sent all the text that agents may read.',
        control: {
          type: 'text',
          key: keyOf('baseUrl'),
          placeholder: 'None',
          validate: (address) => (/^\s*\S*\s*$/.test(address) ? undefined : 'An address has no spaces.'),
        },
      },
      {
        name: 'Embedding server’s key',
        desc: 'Only if it asks for one that it has not been given here before.',
        control: { type: 'secret', key: keyOf('secret'), validate: (secret) => secretFault(state, secret) },
      },
      use,
      { ...off, visible: meaning !== undefined },
    ],
  };
}

function describe({ model, server, done, total, problem }: Result<'meaning'>): string {
  if (model === undefined) return 'Off on this device.';
  if (problem) return `${model} is not working, so keywords answer alone. ${problem}`;
  const place = server ? `at ${server}` : 'on this machine';
  return `${model}, ${place}. ${done.toLocaleString()} of ${total.toLocaleString()} passages are embedded.`;
}
