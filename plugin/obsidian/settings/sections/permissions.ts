import type { SettingDefinitionItem } from 'obsidian';
import { agentName, permissionsOf } from '../../../ui/permissions/permissions.ts';
import { buttonRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

/** Nothing, until something has been always allowed. */
export function permissionsSection(state: SettingsState): SettingDefinitionItem[] {
  const { allowed, problem } = permissionsOf(state.host).value;
  const room = state.online?.room;
  if (!room || (allowed.length === 0 && !problem)) return [];
  const rows = allowed.map(({ agent, key, label }) =>
    buttonRow(state, {
      name: label,
      desc: `${agentName(room, agent)} does not ask about this on this device.`,
      label: 'Revoke',
      run: async () => void (await state.request('revokePermission', { agent, key })),
    }),
  );
  const items = problem ? [{ name: 'The list cannot be read', desc: problem }] : rows;
  return [{ type: 'group', heading: 'Always allowed', items }];
}
