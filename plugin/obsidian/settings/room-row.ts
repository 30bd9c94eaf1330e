import type { SettingDefinitionRender } from 'obsidian';
import type { RoomField } from '../../../core/settings-protocol.ts';
import type { SettingsState } from './state.ts';
import { textRow, type TextLook } from './text-row.ts';

/** A property of the vault's settings note. */
export function roomRow(state: SettingsState, field: RoomField, look: TextLook): SettingDefinitionRender {
  return textRow(state, {
    ...look,
    key: field,
    read: () => state.settings.value?.values?.[field],
    save: (to, from) => state.request('editSettings', { field, from, to }),
  });
}
