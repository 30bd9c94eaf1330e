import type { SettingDefinitionPage } from 'obsidian';
import { MCP_CLIENTS } from '../../../../core/mcp-setup.ts';
import { DEFAULT_AGENT, DEFAULT_CHANNEL } from '../../../../core/layout.ts';
import { buttonRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

export function mcpClientsPage(state: SettingsState): SettingDefinitionPage {
  const { host } = state;
  const { agents = [], channels = [] } = state.online?.room ?? {};
  const choice = (key: string, among: { id: string; name: string }[], usual: string) => {
    const value = () => [host.load(key), usual].find((id) => among.some((one) => one.id === id)) ?? among[0]?.id;
    const options = Object.fromEntries(among.map(({ id, name }) => [id, name]));
    const bound = state.bind(key, value() ?? '', (id) => host.save(key, id));
    return { value, control: { type: 'dropdown', key: bound, options } as const };
  };
  const agent = choice('mcpAgent', agents, DEFAULT_AGENT);
  const channel = choice('mcpChannel', channels, DEFAULT_CHANNEL);
  const copy = async (id: string) => {
    const { clients } = await state.request('mcpSetup', { agent: agent.value(), channel: channel.value() });
    const setup = clients.find((client) => client.id === id);
    if (!setup) throw new Error('The running bridge does not know this app. Update it.');
    await activeWindow.navigator.clipboard.writeText(setup.text);
    return `Copied. ${setup.where}.`;
  };
  return {
    type: 'page',
    name: 'Use from other apps',
    desc: 'Give a coding agent or an editor this vault’s search and memory, over MCP.',
    items: [
      { name: 'Act as', desc: 'The app gets this agent’s memory, tools and access.', control: agent.control },
      { name: 'In channel', desc: 'It can read this channel’s chat and folders.', control: channel.control },
      ...MCP_CLIENTS.map(({ id, name, ...way }) =>
        buttonRow(state, {
          name,
          desc: 'words' in way ? 'A command to run once.' : 'Lines for its settings file.',
          label: 'Copy',
          run: () => copy(id),
        }),
      ),
    ],
  };
}
