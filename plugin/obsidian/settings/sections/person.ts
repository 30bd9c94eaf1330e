import type { SettingDefinition } from 'obsidian';
import type { SettingsState } from '../state.ts';
import { textRow } from '../text-row.ts';

export function personRow(state: SettingsState): SettingDefinition {
  return textRow(state, {
    key: 'person',
    name: 'Your name',
    desc: 'Signs your messages and the memories that you verify. Set on each device.',
    placeholder: 'Me',
    read: () => state.online && (state.online.room.person ?? ''),
    save: (name) => state.request('setPerson', { name }),
  });
}
