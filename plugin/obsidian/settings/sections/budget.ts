import type { SettingDefinitionItem } from 'obsidian';
import { DEFAULT_BUDGET } from '../../../../core/notes.ts';
import { roomRow } from '../room-row.ts';
import type { SettingsState } from '../state.ts';

export function budgetSection(state: SettingsState): SettingDefinitionItem {
  const aliases = ['budget', 'cost', 'spending', 'limit'];
  return {
    type: 'group',
    heading: 'Budget',
    items: [
      roomRow(state, 'dailyBudget', {
        name: 'Dollars a day',
        desc: 'Once a device has spent this many US dollars, its agents work only when you ask.',
        placeholder: String(DEFAULT_BUDGET.dailyBudget),
        aliases,
      }),
      roomRow(state, 'dailyTokens', {
        name: 'Tokens a day',
        desc: 'The same, for models that have no price, such as local ones.',
        placeholder: String(DEFAULT_BUDGET.dailyTokens),
        aliases,
      }),
    ],
  };
}
