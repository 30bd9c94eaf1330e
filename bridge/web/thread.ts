// The inside of the thread that turns a download into text.
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { characterMaps, type PackedMaps } from '../documents/character-maps.ts';
import type { Job, Outcome, Page } from './reader.ts';

const TOO_DEEP = 'Its elements are nested too deeply.';
const MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const CHARSET = /(?:charset|encoding)\s*=\s*["']?([\w:.-]{1,40})/i;
const DECLARATION = /^<\?xml[^>]*|<meta\s[^>]*charset[^>]*/i;

export function servePages(loadMaps: () => Promise<PackedMaps>): void {
  const maps = characterMaps(loadMaps);

  async function read({ url, format, contentType, whole, ...job }: Job): Promise<Omit<Page, 'url'>> {
    const bytes = Buffer.from(job.bytes);
    const start = bytes.toString('latin1', 0, 4096);
    if (format === 'pdf' || start.startsWith('%PDF-')) {
      const pages = await (await import('../documents/pdf.ts')).readPdf(bytes, maps);
      return { text: pages.map(({ page, text }) => `[Page ${page} of ${pages.length}]\n${text}`).join('\n\n') };
    }
    const isHtml = format === 'html' || (format === 'unstated' && /^\W*<(!doctype html|html)/i.test(start));
    const declared = isHtml || start.startsWith('<?xml') ? DECLARATION.exec(start)?.[0] : undefined;
    // In the order of the HTML standard: a byte order mark, the header, the page's own word.
    const marked = Object.entries(MARKS).find(([mark]) => bytes.toString('hex', 0, 3).startsWith(mark))?.[1];
    const named = [contentType, declared?.replace(/utf-16/i, 'utf-8') ?? ''].map((text) => CHARSET.exec(text)?.[1]);
    const decoder = new TextDecoder([marked, ...named].find(isCharset));
    // Unless it streams, Node 20 takes windows-1252 for Latin-1.
    const text = decoder.decode(bytes, { stream: true }) + decoder.decode();
    if (isHtml) return (await import('./html.ts')).readHtml(text, url, whole);
    if (text.includes('\0')) throw new Error('It is not HTML, text or a PDF.');
    return { text };
  }

  async function answer(job: Job): Promise<Outcome> {
    try {
      const page = await read(job);
      checkLimit('WEB_BYTES', page.text.length, 'Its text', 'Look for a shorter page.');
      return { page: { ...page, url: job.url } };
    } catch (error) {
      return { failure: error instanceof RangeError && /stack/.test(error.message) ? TOO_DEEP : messageOf(error) };
    }
  }
  parentPort?.on('message', (job: Job) => void answer(job).then((outcome) => parentPort?.postMessage(outcome)));
}

/** A browser passes over a name that it does not know. */
function isCharset(name: string | undefined): boolean {
  try {
    return name !== undefined && new TextDecoder(name).encoding !== '';
  } catch {
    return false;
  }
}
