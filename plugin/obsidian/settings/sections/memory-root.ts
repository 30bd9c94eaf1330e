import type { SettingDefinition } from 'obsidian';
import { MEMORY_FOLDER } from '../../../../core/layout.ts';
import { parentOf } from '../../../../core/paths.ts';
import type { Result } from '../../../../core/protocol.ts';
import { roomRow } from '../room-row.ts';
import type { SettingsState } from '../state.ts';

export function memoryRootRow(state: SettingsState, { path, device }: Result<'settings'>): SettingDefinition {
  const standard = `${parentOf(path)}/${MEMORY_FOLDER}`;
  const own = device.memoryRoot ? ` This device keeps its own in ${device.memoryRoot}, which does not move.` : '';
  return roomRow(state, 'memoryRoot', {
    name: 'Memory root',
    desc: `Holds each agent’s memory. Give a new or empty folder, and the memories move there.${own}`,
    placeholder: standard,
    confirm: {
      label: 'Move',
      ask: (to) => ({
        title: 'Move all memory?',
        text: `Everything in ${state.settings.value?.values?.memoryRoot || standard} moves to ${to || standard}. Each agent can read only its own folder there.`,
        action: 'Move memory',
      }),
    },
  });
}
