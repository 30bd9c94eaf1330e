import * as z from 'zod';
import { baseName, isNote } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import type { Gate } from '../access/gate.ts';
import type { Changes } from '../objects/changes.ts';
import { fillTemplate } from '../objects/doc/template.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { findReadable } from './find-file.ts';
import { outcomeSchema, showOutcome, suggest } from './outcome.ts';
import { defineTool, page, type Tool } from './tool.ts';

/** How many slides a result names. */
const NAMED = 60;

const path = z.string().max(4096);
/** A whole number can only be a slide. 2.1 and 2.10 are the same number, so an element needs text. */
const place = z
  .preprocess((given) => (Number.isInteger(given) ? String(given) : given), z.string('must be text, such as "2.3"'))
  .optional();
const edit = z.preprocess(
  (given) => Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null)),
  z.object({ op: z.enum(['add', 'replace', 'remove', 'move']), at: place, to: place, text: z.string().optional() }),
);

export function slidesTools({ vault, catalog, changes }: { vault: Vault; catalog: Catalog; changes: Changes }): Tool[] {
  // The Markdown parser is not loaded until a deck is.
  const slides = () => import('../objects/slides/slides.ts');

  async function findDeck(given: string, gate: Gate): Promise<string> {
    const found = await findReadable(given, gate, vault, catalog);
    if (!isNote(found)) throw new Error(`${found} is not a note, so it has no slides.`);
    return found;
  }

  return [
    defineTool({
      name: 'create_live_slides',
      title: 'Create slides',
      description: 'Content is Markdown; \\n\\n---\\n\\n starts a slide',
      readOnly: false,
      input: z.object({
        title: z.string().min(1).max(1000),
        content: z.string().optional(),
        path: path.optional(),
        template: path.optional(),
      }),
      output: outcomeSchema,
      activity: ({ title }) => `Writing ${oneLine(title, 80)}`,
      async run({ title, content = '', path, template }, context) {
        const start = template && (await fillTemplate({ vault, catalog }, context.gate, { template, title }));
        const plan = (await slides()).planNewDeck(title, content, start);
        return showOutcome(await changes.create(context, { title, path, extension: '.md' }, plan), listed(plan.titles));
      },
    }),

    defineTool({
      name: 'read_live_slides',
      title: 'Read slides',
      description: 'Numbered slides and elements',
      readOnly: true,
      input: z.object({ path, offset: z.int().min(0).optional() }),
      activity: ({ path }) => `Reading ${oneLine(baseName(path), 80)}`,
      async run({ path: given, offset = 0 }, { gate, turn }) {
        const path = await findDeck(given, gate);
        const file = await changes.read(gate, path);
        turn?.read(path);
        return {
          text: page(
            (await slides()).showDeck(file.text, (mark) => file.isAgents(mark)),
            offset,
          ),
        };
      },
    }),

    defineTool({
      name: 'edit_live_slides',
      title: 'Edit slides',
      description: 'Edit: {op:add|replace|remove|move,at:"2"|"2.3",text?,to?}. add goes after at, move after to',
      readOnly: false,
      destructive: true,
      input: z.object({ path, edits: z.array(z.unknown().meta({ type: 'object' }).pipe(edit)).min(1), suggest }),
      output: outcomeSchema,
      activity: ({ path }) => `Editing ${oneLine(baseName(path), 80)}`,
      async run({ path: given, edits, suggest }, context) {
        const path = await findDeck(given, context.gate);
        const { planDeck } = await slides();
        let titles: string[] = [];
        const plan = (text: string, isAgents: (mark: string) => boolean) => {
          const planned = planDeck(text, edits, isAgents);
          titles = planned.titles;
          return planned;
        };
        const outcome = await changes.edit(context, path, plan, { suggest });
        return showOutcome(outcome, outcome.change ? listed(titles) : '');
      },
    }),
  ];
}

function listed(titles: string[]): string {
  const named = titles.slice(0, NAMED).map((title, at) => `${at + 1} ${title}`);
  return `Slides: ${named.join(' · ')}${titles.length > NAMED ? ` · … ${titles.length} in all` : ''}`;
}
