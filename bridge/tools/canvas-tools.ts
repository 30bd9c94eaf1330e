import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { baseName } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import { parseWikilink } from '../../core/wikilink.ts';
import type { Gate } from '../access/gate.ts';
import { EMPTY_CANVAS } from '../objects/canvas/canvas-file.ts';
import { planCanvas, type CanvasPlan } from '../objects/canvas/plan.ts';
import { parseRequest, type CanvasRequest, type Lists } from '../objects/canvas/request.ts';
import { showCanvas, shownOfCanvas } from '../objects/canvas/show.ts';
import type { Changes, Outcome } from '../objects/changes.ts';
import { fillTemplate } from '../objects/doc/template.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { findReadable } from './find-file.ts';
import { outcomeSchema, showOutcome, suggest } from './outcome.ts';
import { defineTool, page, type Tool } from './tool.ts';

const EXTENSION = '.canvas';
/** How many ids a result names of each kind. */
const NAMED = 40;

/** Their fields are checked by `parseRequest`, since listing them would cost every turn. */
const objects = z.array(z.unknown().meta({ type: 'object' })).optional();
const path = z.string().max(4096);

export function canvasTools({ vault, catalog, changes }: { vault: Vault; catalog: Catalog; changes: Changes }): Tool[] {
  async function findCanvas(given: string, gate: Gate): Promise<string> {
    const { target } = parseWikilink(given.trim().replace(/^!?\[\[(.*)\]\]$/, '$1'));
    const found = await findReadable(isCanvas(target) ? given : target + EXTENSION, gate, vault, catalog);
    if (!isCanvas(found)) throw new Error(`${found} is not a canvas.`);
    return found;
  }

  /** The request, with each file that it names as the real path of one that the agent may read. */
  async function requestOf(args: Lists, gate: Gate): Promise<CanvasRequest> {
    const request = parseRequest(args);
    for (const node of request.nodes) {
      for (const key of ['file', 'background'] as const) {
        const given = node[key];
        if (!given) continue;
        const found = await findReadable(given, gate, vault, catalog);
        if (!gate.mayList(found)) throw new Error(`${given} is a memory, which a canvas cannot show.`);
        node[key] = found;
        const { anchor } = parseWikilink(given.replace(/\]\]\s*$/, ''));
        if (key === 'file' && anchor && !found.includes('#')) node.subpath ||= `#${anchor}`;
      }
    }
    return request;
  }

  return [
    defineTool({
      name: 'create_live_canvas',
      title: 'Create a canvas',
      description:
        'Node: {id,text|file|url|label (a group),group?:id,color?:1-6,x?,y?}; omit x,y for auto layout. Edge: {fromNode,toNode,label?}',
      readOnly: false,
      input: z.object({
        title: z.string().min(1).max(1000),
        nodes: objects,
        edges: objects,
        path: path.optional(),
        template: path.optional(),
      }),
      output: outcomeSchema,
      activity: ({ title }) => `Drawing ${oneLine(title, 80)}`,
      async run({ title, path, template, ...args }, context) {
        const request = await requestOf(args, context.gate);
        const escape = (value: string) => JSON.stringify(value).slice(1, -1);
        const start = template
          ? await fillTemplate({ vault, catalog }, context.gate, { template, title, extension: EXTENSION, escape })
          : EMPTY_CANVAS;
        const plan = naming(template, () => planCanvas(start, request, () => true));
        const place = { title, path, extension: EXTENSION };
        return told(await changes.create(context, place, plan, { shown: shownOfCanvas }), plan);
      },
    }),

    defineTool({
      name: 'read_live_canvas',
      title: 'Read a canvas',
      description: 'Nodes and edges, with ids',
      readOnly: true,
      input: z.object({ path, offset: z.int().min(0).optional() }),
      activity: ({ path }) => `Reading ${oneLine(baseName(path), 80)}`,
      async run({ path: given, offset = 0 }, { gate, turn }) {
        const path = await findCanvas(given, gate);
        const file = await changes.read(gate, path);
        const text = naming(path, () => showCanvas(file.text, (mark) => file.isAgents(mark)));
        turn?.read(path);
        return { text: page(text, offset) };
      },
    }),

    defineTool({
      name: 'edit_live_canvas',
      title: 'Edit a canvas',
      description: 'Nodes and edges as in create; a known id changes one',
      readOnly: false,
      destructive: true,
      input: z.object({ path, nodes: objects, edges: objects, remove: z.array(z.string()).optional(), suggest }),
      output: outcomeSchema,
      activity: ({ path }) => `Editing ${oneLine(baseName(path), 80)}`,
      async run({ path: given, suggest, ...args }, context) {
        const path = await findCanvas(given, context.gate);
        const request = await requestOf(args, context.gate);
        if (Object.values(request).every((list) => list.length === 0)) throw new Error('Give nodes, edges or remove.');
        let plan: CanvasPlan | undefined;
        const outcome = await changes.edit(
          context,
          path,
          (text, isAgents) => (plan = naming(path, () => planCanvas(text, request, isAgents))),
          { suggest, shown: shownOfCanvas },
        );
        return told(outcome, plan);
      },
    }),
  ];
}

function isCanvas(path: string): boolean {
  return path.toLowerCase().endsWith(EXTENSION);
}

function naming<T>(path: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw path ? new Error(`${path}: ${messageOf(error)}`, { cause: error }) : error;
  }
}

function told(outcome: Outcome, plan: CanvasPlan | undefined) {
  const held = outcome.outcome === 'mixed' ? plan?.held : [];
  const lists = { Added: plan?.added, Changed: plan?.changed, Removed: plan?.removed, 'Of these, waiting': held };
  const lines = Object.entries(lists).flatMap(([name, ids = []]) => {
    const more = ids.length > NAMED ? ` and ${ids.length - NAMED} more` : '';
    return ids.length > 0 ? `${name}: ${ids.slice(0, NAMED).join(', ')}${more}` : [];
  });
  return showOutcome(outcome, lines.join('\n'));
}
