// What an agent may ask of a canvas: the fields of JSON Canvas 1.0, and `group`.
import * as z from 'zod';
import { parseFields } from '../../../core/errors.ts';
import { checkLimit } from '../../../core/limits.ts';
import { isFields } from '../../documents/canvas.ts';

const id = z.union([z.string().trim(), z.int().transform(String)], 'must be text');
const position = z.coerce.number().min(-1e7).max(1e7).transform(Math.round);
const length = z.coerce.number().min(0).max(1e6).transform(Math.round);
const color = id.pipe(
  z
    .string()
    .regex(/^([1-6]|#[\da-f]{6}|)$/i, 'must be #RRGGBB, or 1 red, 2 orange, 3 yellow, 4 green, 5 cyan, 6 purple'),
);
const side = z.enum(['top', 'right', 'bottom', 'left']);
const end = z.enum(['none', 'arrow']);

/** Null means "leave as it is". Other keys are refused, since a plugin may act on one. */
function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = `takes only ${Object.keys(shape).join(', ')}`;
  return z.preprocess(
    (given) => (isFields(given) ? Object.fromEntries(Object.entries(given).filter(([, one]) => one !== null)) : given),
    z.strictObject(shape, known).partial(),
  );
}

const node = fields({
  id,
  type: z.enum(['text', 'file', 'link', 'group']),
  text: z.string(),
  file: z.string().max(4096),
  subpath: z.string().transform((given) => given && given.replace(/^#?/, '#')),
  url: z.literal('').or(z.url({ protocol: /^https?$/, error: 'must be an http or https address' })),
  label: z.string(),
  background: z.string().max(4096),
  backgroundStyle: z.enum(['cover', 'ratio', 'repeat', '']),
  x: position,
  y: position,
  width: length,
  height: length,
  color,
  group: id,
});

const edge = fields({
  ...{ id, fromNode: id, fromSide: side, fromEnd: end, toNode: id, toSide: side, toEnd: end },
  ...{ color, label: z.string() },
});

const request = z.object({
  nodes: z.array(node).default([]),
  edges: z.array(edge).default([]),
  remove: z.array(id).default([]),
});

export type Lists = Record<string, unknown[] | undefined>;
export type NodeRequest = z.output<typeof node>;
export type EdgeRequest = z.output<typeof edge>;
export type CanvasRequest = z.output<typeof request>;

export function parseRequest(given: Lists): CanvasRequest {
  const count = Object.values(given).reduce((sum, list) => sum + (list?.length ?? 0), 0);
  checkLimit('CANVAS_ITEMS_PER_CALL', count, 'The number of nodes and edges', 'Send them in several calls.');
  return parseFields(request, given);
}
