import type { Moment } from 'moment';
import { fold, isWithin, tidyPath, withoutMd } from '../../../core/paths.ts';
import type { Catalog } from '../../vault/catalog.ts';
import type { Vault } from '../../vault/vault.ts';
import { dependsOnLanguage, formatDate, loadMoment, machineLanguage } from './dates.ts';
import { DATE_FORMAT, dailySettings } from './obsidian-settings.ts';

const NEAR_DAYS = new Map([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);
/** How many days, and how many of the last notes changed, are looked at to tell the language. */
const SAMPLE = 40;

export interface DailyNote {
  path: string;
  /** The day, at the present time of day. */
  date: Moment;
  format: string;
  template?: string;
}

/** Where a day's note is, or would be, by the vault's own settings. */
export async function placeDailyNote(vault: Vault, catalog: Catalog, given: string): Promise<DailyNote> {
  const moment = await loadMoment();
  const now = moment();
  const offset = NEAR_DAYS.get(fold(given.trim()) || 'today');
  const date =
    offset === undefined
      ? moment(given.trim(), DATE_FORMAT, true).set({ hour: now.hour(), minute: now.minute(), second: now.second() })
      : now.add(offset, 'd');
  if (!date.isValid()) throw new Error('date: must be a day as YYYY-MM-DD, or today, yesterday or tomorrow');

  const { folder, format, template } = dailySettings(vault);
  const pathOf = (day: Moment) => `${withoutMd(tidyPath(`${folder}/${formatDate(day, format)}`))}.md`;
  date.locale(machineLanguage());
  if (dependsOnLanguage(format)) {
    // The language is the one that names most of the notes that are there.
    await catalog.ready();
    const files = [...catalog.files].filter(([path]) => isWithin(fold(path), fold(folder)));
    const names = new Set(files.map(([path]) => fold(path)));
    const lastChanged = files.map(([, { mtimeMs }]) => mtimeMs).sort((a, b) => b - a);
    const days = [
      ...Array.from({ length: SAMPLE }, (_, back) => date.clone().subtract(back, 'd')),
      ...lastChanged.slice(0, SAMPLE).map((time) => moment(time)),
    ];
    let most = 0;
    for (const language of [machineLanguage(), 'en', 'en-gb', ...moment.locales()]) {
      const found = new Set(days.map((day) => fold(pathOf(day.locale(language)))).filter((path) => names.has(path)));
      if (found.size > most) date.locale(language);
      most = Math.max(most, found.size);
    }
  }
  return { path: pathOf(date), date, format, template };
}
