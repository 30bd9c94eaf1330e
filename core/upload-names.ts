import { fold, nameOf } from './paths.ts';
import { linkTo } from './wikilink.ts';

/** The names that an upload may take beside `entries`, best first and without end. `mark` goes before the extension. */
export function* uploadNames(given: string, entries: { name: string }[], mark = ''): Generator<string, never> {
  const name = given.trim().replace(/^[^]*[\\/]/, '');
  const extension = /[^.](\.[a-z\d]{1,12})$/i.exec(name)?.[1] ?? '';
  const stem = nameOf(name.slice(0, name.length - extension.length)) + mark;
  const taken = new Set(entries.map((entry) => fold(entry.name)));
  for (let count = 1; ; count++) {
    const free = `${stem}${count > 1 ? ` ${count}` : ''}${extension}`;
    if (!taken.has(fold(free))) yield free;
  }
}

/** How a message names an upload. An image is embedded, which shows it to the model. */
export function uploadLink(path: string): string {
  return (/\.(png|jpe?g|gif|webp)$/i.test(path) ? '!' : '') + linkTo(path);
}
