// The tools for where people keep their notes.
import { posix } from 'node:path';
import * as z from 'zod';
import { baseName, fold, tidyPath, withoutMd } from '../../core/paths.ts';
import { head, oneLine } from '../../core/text.ts';
import { linkTo } from '../../core/wikilink.ts';
import { placeDailyNote } from '../objects/doc/daily-note.ts';
import { applyEdits } from '../objects/doc/edits.ts';
import { planFor } from '../objects/doc/plan.ts';
import { fillTemplate } from '../objects/doc/template.ts';
import type { DocParts } from './doc-tools.ts';
import { findReadable } from './find-file.ts';
import { outcomeSchema, showOutcome } from './outcome.ts';
import { defineTool, type Tool } from './tool.ts';

const SHOWN = 20_000;

export function placeTools(parts: DocParts): Tool[] {
  const { vault, catalog, changes } = parts;

  const daily = defineTool({
    name: 'daily_note',
    title: 'Open a daily note',
    description:
      'Reads or starts the daily note of date (YYYY-MM-DD, default today), and may append to it, under heading.',
    readOnly: false,
    input: z.object({
      date: z.string().max(100).optional(),
      append: z.string().optional(),
      heading: z.string().optional(),
    }),
    output: outcomeSchema.extend({ outcome: z.enum(['found', 'applied', 'suggested', 'mixed']) }),
    activity: () => 'Opening the daily note',
    async run({ date: given = '', append, heading }, context) {
      const { gate, turn } = context;
      const { template, ...day } = await placeDailyNote(vault, catalog, given);
      const path = gate.toRead(day.path);
      // A note that is only suggested cannot be edited afterwards, so starting one and adding to it are one call.
      const add = (note: string) => (append ? applyEdits(note, [{ heading, append }]) : note);
      if (vault.stat(path)?.isFile()) {
        if (append) return showOutcome(await changes.edit(context, path, (note) => planFor(note, add(note))));
        const { text } = await changes.read(gate, path);
        turn?.read(path);
        return { text: `${linkTo(path)} is at ${path}. ${preview(text)}`, structured: { path, outcome: 'found' } };
      }
      const title = withoutMd(baseName(path));
      const text = add(template ? await fillTemplate(parts, gate, { template, title, day }) : '');
      const outcome = await changes.create(context, { title, path, extension: '.md' }, { text });
      return showOutcome(outcome, preview(text));
    },
  });

  const move = defineTool({
    name: 'move_note',
    title: 'Move a note',
    description: 'Suggests moving or renaming a file to a path or folder/. Links follow.',
    readOnly: false,
    input: z.object({ path: z.string().min(1).max(4096), to: z.string().trim().min(1).max(4096) }),
    output: outcomeSchema,
    activity: ({ path }) => `Moving ${oneLine(baseName(path), 80)}`,
    async run({ path: given, to: typed }, context) {
      const from = await findReadable(given, context.gate, vault, catalog);
      const extension = posix.extname(from);
      const place = tidyPath(typed);
      const hasExtension = fold(place).endsWith(fold(extension));
      const isFolder = /[\\/]$/.test(typed) || (!hasExtension && vault.stat(context.gate.toList(place))?.isDirectory());
      const to = isFolder ? tidyPath(`${place}/${baseName(from)}`) : hasExtension ? place : place + extension;
      if (to === from) throw new Error(`${from} is there already.`);
      return showOutcome(await changes.suggestMove(context, from, to));
    },
  });

  return [daily, move];
}

function preview(note: string): string {
  const cut = note.length > SHOWN ? '\n[Cut. read_live_doc has all of it.]' : '';
  return note === '' ? 'It is empty.' : `Its text:\n\n${head(note, SHOWN).replace(/^\uFEFF/, '')}${cut}`;
}
