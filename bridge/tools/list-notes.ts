import * as z from 'zod';
import { localInstant } from '../../core/layout.ts';
import { linkTo } from '../../core/wikilink.ts';
import { listFiles, type Library } from '../notes/listing.ts';
import { parsePeriod } from '../search/periods.ts';
import { defineTool, offset, page, type Tool } from './tool.ts';

const MOST_NOTES = 1000;
/** `name`, `name=value` or `name: value`. A name may hold a colon, as `og:title` does, and a value anything. */
const PROPERTY = /^([^]*?)(?:(?:==?|:(?!\S))([^]*))?$/;

export function listNotes(library: Library): Tool {
  return defineTool({
    name: 'list_notes',
    title: 'List notes',
    description: 'Lists notes by folder, tag, property or date changed, the last changed first.',
    readOnly: true,
    input: z.object({
      folder: z.string().optional(),
      tag: z.string().optional(),
      property: z.string().optional().describe('A name, or name=value'),
      since: z.string().optional().describe('Such as 2026-05-08, today or 7d'),
      until: z.string().optional(),
      allFiles: z.boolean().optional().describe('Not only notes'),
      limit: z.int().min(1).max(MOST_NOTES).default(50),
      offset,
    }),
    output: z.object({
      notes: z.array(z.object({ path: z.string(), changed: z.string(), link: z.string() })),
      total: z.number(),
    }),
    activity: () => 'Listing notes',
    async run({ folder, tag, property, since, until, allFiles, limit, offset }, { gate, turn }) {
      const [, name = '', value] = PROPERTY.exec(property ?? '') ?? [];
      const real = folder?.trim() ? gate.toList(folder) : undefined;
      const found = await listFiles(library, gate, {
        folder: real,
        tag: tag?.trim() || undefined,
        property: name.trim()
          ? { name: name.trim(), value: value?.trim().replace(/^(["'])(.*)\1$/, '$2') || undefined }
          : undefined,
        from: since ? timeOf('since', since) : undefined,
        until: until ? timeOf('until', until) : undefined,
        allFiles,
      });
      const notes = found
        .slice(0, limit)
        .map(({ path, changed }) => ({ path, changed: localInstant(changed), link: linkTo(path) }));
      turn?.found(notes.map(({ path }) => path));
      const heading = found.length > limit ? `The ${limit} last changed of ${found.length}:` : `${found.length} found:`;
      const lines = notes.map(({ changed, link }) => `${changed.slice(0, 16).replace('T', ' ')} ${link}`);
      const none = `Nothing matches${real === undefined ? '' : ` in ${folder}. A folder's path starts at the vault`}.`;
      return {
        text: page(found.length === 0 ? none : [heading, ...lines].join('\n'), offset),
        structured: { notes, total: found.length },
      };
    },
  });
}

/** `until` takes in all of a day, month or year. An age is one instant. */
function timeOf(argument: 'since' | 'until', given: string): number {
  const now = Date.now();
  const period = parsePeriod(given.trim().replace(/^(\d+) (?=[hdw]$)/i, '$1'), now);
  if (!period) {
    const forms = 'a date such as 2026-05-08 or 2026-05, today, yesterday, an ISO time, or an age such as 7d';
    throw new Error(`${argument}: "${given}" must be ${forms}`);
  }
  return argument === 'since' || period.to === now ? period.from : period.to;
}
