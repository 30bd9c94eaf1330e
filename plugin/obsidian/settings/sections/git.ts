import type { SettingDefinitionPage } from 'obsidian';
import { GIT_MODES, type Result } from '../../../../core/protocol.ts';
import { statusRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

const MODES = { off: 'Off', commit: 'Commit each turn', sync: 'Commit, pull and push' };

export function gitPage(state: SettingsState): SettingDefinitionPage {
  const save = (chosen: string) =>
    state.request('git', { mode: GIT_MODES.find((mode) => mode === chosen) }).finally(() => state.git.refresh());
  return {
    type: 'page',
    name: 'Git',
    desc: 'Commit what agents do, and sync it.',
    items: [
      {
        name: 'Git mode',
        desc: 'A commit holds one turn’s own files, with the agent as author. Your work stays as it is. Set on each device.',
        aliases: ['commit', 'sync', 'push', 'pull'],
        control: { type: 'dropdown', key: state.bind('git', state.git.value?.mode ?? 'off', save), options: MODES },
      },
      statusRow('Status', state.git, describe, { polls: true }),
    ],
  };
}

function describe({ mode, waiting, problem, syncedAt }: Result<'git'>): string {
  if (mode === 'off') return 'Vaultroom never runs git on this device.';
  const synced = syncedAt === undefined ? '' : ` Last synced ${new Date(syncedAt).toLocaleString()}.`;
  return problem ?? `${waiting > 0 ? `Commits waiting: ${waiting}.` : 'Every turn is committed.'}${synced}`;
}
