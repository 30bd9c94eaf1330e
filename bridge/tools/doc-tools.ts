import * as z from 'zod';
import { signingTime } from '../../core/comments.ts';
import { restore } from '../../core/inert.ts';
import { baseName, isNote } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import { parseWikilink } from '../../core/wikilink.ts';
import type { Gate } from '../access/gate.ts';
import type { Changes } from '../objects/changes.ts';
import { addComment, addReply } from '../objects/doc/add-comment.ts';
import { showThreads, threadsIn } from '../objects/doc/comment-threads.ts';
import { applyEdits, editSchema } from '../objects/doc/edits.ts';
import { findSection } from '../objects/doc/headings.ts';
import { planFor } from '../objects/doc/plan.ts';
import { fillTemplate, withContent } from '../objects/doc/template.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { findReadable } from './find-file.ts';
import { outcomeSchema, showOutcome, suggest } from './outcome.ts';
import { placeTools } from './place-tools.ts';
import { defineTool, offset, page, type Tool } from './tool.ts';

export interface DocParts {
  vault: Vault;
  catalog: Catalog;
  changes: Changes;
}

const path = z.string().min(1).max(4096);
const named = (given: string) => oneLine(baseName(given), 80);

export function docTools(parts: DocParts): Tool[] {
  const { vault, catalog, changes } = parts;
  async function findNote(given: string, gate: Gate): Promise<string> {
    const found = await findReadable(given, gate, vault, catalog);
    if (isNote(found)) return found;
    throw new Error(`${found} is not a note (.md). Use read_live_file, or the sheet or canvas tools.`);
  }

  const create = defineTool({
    name: 'create_live_doc',
    title: 'Create a note',
    description: 'Creates a note, in this channel unless path names a file or folder. template: a name or path.',
    readOnly: false,
    input: z.object({
      title: z.string().trim().min(1).max(1000),
      content: z.string().optional(),
      path: z.string().max(4096).optional(),
      template: z.string().max(4096).optional(),
      suggest,
    }),
    output: outcomeSchema,
    activity: ({ title }) => `Writing ${oneLine(title, 80)}`,
    async run({ title, content = '', path, template, suggest }, context) {
      const text = template
        ? withContent(await fillTemplate(parts, context.gate, { template, title }), content)
        : content;
      return showOutcome(await changes.create(context, { title, path, extension: '.md' }, { text }, { suggest }));
    },
  });

  const read = defineTool({
    name: 'read_live_doc',
    title: 'Read a note',
    description: 'Reads a note, or Note#Heading, with its comments.',
    readOnly: true,
    input: z.object({ path, offset }),
    activity: ({ path }) => `Reading ${named(path)}`,
    async run({ path: given, offset }, { gate, turn }) {
      const path = await findNote(given, gate);
      const { text: exact } = await changes.read(gate, path);
      const note = (gate.isMemory(path) ? restore(exact) : exact).replace(/^\uFEFF/, '');
      const heading = path.includes('#') ? undefined : parseWikilink(given.replace(/\]\]$/, '')).anchor;
      const { start, end } =
        heading && !heading.startsWith('^') ? findSection(note, heading) : { start: 0, end: Infinity };
      const threads = threadsIn(note).filter(({ first }) => first.start >= start && first.start < end);
      const comments = threads.length > 0 ? `\n\n[End of the text.] ${showThreads(note, threads)}` : '';
      turn?.read(path);
      return { text: page((note.slice(start, end) || '[The note is empty.]') + comments, offset) };
    },
  });

  const edit = defineTool({
    name: 'edit_live_doc',
    title: 'Edit a note',
    description:
      'Edits a note. Each edit is {find (exact, unique), replace}, {append}, {heading, replace|append|remove} or {property, value|append|remove}.',
    readOnly: false,
    destructive: true,
    input: z.object({ path, edits: z.array(editSchema).min(1).max(200), suggest }),
    output: outcomeSchema,
    activity: ({ path }) => `Editing ${named(path)}`,
    async run({ path: given, edits, suggest }, context) {
      const path = await findNote(given, context.gate);
      const plan = (text: string) => planFor(text, applyEdits(text, edits));
      return showOutcome(await changes.edit(context, path, plan, { suggest }));
    },
  });

  const comment = defineTool({
    name: 'comment_live_doc',
    title: 'Comment on a note',
    description: 'Comments at a quote from a note, or replies to or resolves the comment id.',
    readOnly: false,
    input: z.object({
      path,
      text: z.string().max(10_000).optional(),
      quote: z.string().optional(),
      id: z.string().optional(),
      resolve: z.boolean().optional(),
    }),
    output: outcomeSchema.extend({ id: z.string().optional() }),
    activity: ({ path }) => `Commenting on ${named(path)}`,
    async run({ path: given, text = '', quote = '', id, resolve = false }, context) {
      if (!id && (resolve || quote.trim() === ''))
        throw new Error('Give quote for a new comment, or id (from read_live_doc) to reply or resolve.');
      if (!resolve && text.trim() === '') throw new Error('text: say what the comment is');
      const path = await findNote(given, context.gate);
      const remark = { author: context.gate.agent.name, at: signingTime(), text };
      let thread = id;
      const plan = (note: string) => {
        const added = id ? { text: addReply(note, id, remark, resolve), id } : addComment(note, quote, remark);
        thread = added.id;
        return planFor(note, added.text);
      };
      const result = showOutcome(await changes.edit(context, path, plan), `The comment's id is ${thread}.`);
      return { ...result, structured: { ...result.structured, id: thread } };
    },
  });

  return [create, read, edit, comment, ...placeTools(parts)];
}
