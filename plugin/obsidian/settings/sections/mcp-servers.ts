import { Modal, Setting, type SettingDefinition, type SettingDefinitionPage } from 'obsidian';
import { describeServer, type McpServer } from '../../../../core/mcp-server-protocol.ts';
import { askToConfirm } from '../dialogs.ts';
import { attempt, buttonRow, faultOf, statusRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

const EXAMPLE = '{\n  "mcpServers": {\n    "name": { "command": "npx", "args": ["-y", "package"] }\n  }\n}';
const STATES = { idle: 'Ready', connected: 'Ready', starting: 'Starting…', failed: 'Not working' };
const USE = { no: 'Cannot use it', yes: 'Can use it' };

export function mcpServersPage(state: SettingsState): SettingDefinitionPage {
  const servers = state.servers.value?.servers ?? [];
  const remove = async (name: string | undefined) => {
    const text = 'Agents lose its tools, and this device forgets its keys and what was always allowed.';
    const question = { title: `Remove ${name}?`, text, action: 'Remove server', isDestructive: true };
    if (name !== undefined && (await askToConfirm(state.app, question)))
      await state.request('removeServer', { name }).finally(() => state.servers.refresh());
  };
  const about = 'Servers and their keys stay in this device’s folder, never in the vault.';
  return {
    type: 'page',
    name: 'MCP servers',
    desc: 'Give agents more tools, such as web search.',
    items: [
      statusRow('Where servers are kept', state.servers, () => about, { polls: true }),
      {
        type: 'list',
        heading: 'Servers',
        emptyState: 'There is no server yet.',
        items: servers.map((server) => serverPage(state, server)),
        addItem: { name: 'Add a server', action: () => openAddDialog(state) },
        onDelete: (index) => attempt(() => remove(servers[index]?.name)),
      },
    ],
  };
}

function serverPage(state: SettingsState, server: McpServer): SettingDefinitionPage {
  const { name, where, settings, tools } = server;
  const agents = state.online?.room.agents ?? [];
  const users = agents.filter(({ id }) => server.agents.includes(id)).map((agent) => agent.name);
  const describe = ({ servers }: { servers: McpServer[] }) =>
    servers.flatMap((one) => (one.name === name ? describeServer(one) : [])).join('') || 'It was removed.';
  const check = buttonRow(state, {
    name: 'Connection',
    desc: settings.length > 0 ? `${where}, with ${settings.join(', ')}` : where,
    label: 'Check now',
    run: async () =>
      void (await state.request('checkServers', { names: [name] }).finally(() => state.servers.refresh())),
  });
  const agentRow = ({ id, name: agent }: (typeof agents)[number]): SettingDefinition => {
    const save = (to: string) =>
      state.request('grantServer', { name, agent: id, granted: to === 'yes' }).finally(() => state.servers.refresh());
    const key = state.bind(`server:${name}:${id}`, server.agents.includes(id) ? 'yes' : 'no', save);
    return { name: agent, searchable: false, control: { type: 'dropdown', key, options: USE } };
  };
  return {
    type: 'page',
    name,
    desc: users.length > 0 ? `For ${users.join(', ')}.` : 'No agent can use it yet. Open it to choose.',
    displayValue: STATES[server.state],
    status: server.state === 'failed' ? 'warning' : null,
    items: [
      { type: 'group', items: [statusRow('Status', state.servers, describe, { polls: true }), check] },
      { type: 'group', heading: 'Agents', items: agents.map(agentRow) },
      {
        type: 'group',
        heading: 'Tools',
        visible: tools.length > 0,
        items: tools.map((tool) => ({
          name: tool.name,
          desc: `${tool.readOnly ? 'Read-only' : 'Asks first'}. ${tool.description}`,
          searchable: false,
        })),
      },
    ],
  };
}

function openAddDialog(state: SettingsState): void {
  const modal = new Modal(state.app).setTitle('Add a server');
  const typed = { name: '', json: '' };
  const row = new Setting(modal.contentEl)
    .setName('JSON or address')
    .setDesc(
      'Paste the JSON from the server’s instructions, with your key filled in. Its command runs at once, with your rights, so add only what you trust.',
    )
    .setClass('vr-setting-area')
    .addTextArea(({ inputEl }) => {
      Object.assign(inputEl, {
        ariaLabel: 'JSON or address',
        placeholder: EXAMPLE,
        rows: 9,

        spellcheck: false,
      });
      inputEl.addEventListener('input', () => (typed.json = inputEl.value.trim()));
    });
  new Setting(modal.contentEl)
    .setName('Name')
    .setDesc('Needed only when the JSON gives none.')
    .addText(({ inputEl }) => {
      inputEl.ariaLabel = 'Name';
      inputEl.addEventListener('input', () => (typed.name = inputEl.value.trim()));
    });
  const add = async () => {
    const json = /^https?:\/\//i.test(typed.json) ? JSON.stringify({ url: typed.json }) : typed.json;
    try {
      await state.request('addServers', { json, name: typed.name || undefined, agents: [] });
      modal.close();
      await state.servers.refresh();
    } catch (error) {
      row.setErrorMessage(faultOf(error));
    }
  };
  new Setting(modal.contentEl).addButton((button) => button.setButtonText('Add').setCta().onClick(add));
  modal.open();
  row.controlEl.querySelector('textarea')?.focus();
}
