// Obsidian formats dates with Moment, in the app's language. That is kept outside the vault.
import type { Moment } from 'moment';

/** Loaded on first use: with its languages it is large. */
export async function loadMoment() {
  return (await import('moment/min/moment-with-locales.js')).default;
}

/** Moment's name for this machine's language. */
export function machineLanguage(): string {
  const { language, script } = new Intl.Locale(new Intl.DateTimeFormat().resolvedOptions().locale).maximize();
  return language === 'zh' ? (script === 'Hant' ? 'zh-tw' : 'zh-cn') : language;
}

/** Whether a format has names of days or months, or weeks that start on a country's own day. */
export function dependsOnLanguage(format: string): boolean {
  return /MMM|dd|[DMQd]o|[wgeLlAa]/.test(format.replace(/\[[^\]]*\]|\\./g, ''));
}

/** A format of numbers alone gives the digits 0 to 9 in every language. */
export function formatDate(date: Moment, format: string): string {
  return (dependsOnLanguage(format) ? date : date.clone().locale('en')).format(format);
}
