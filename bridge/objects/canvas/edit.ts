// Carries out a request on a canvas's items.
import { randomBytes } from 'node:crypto';
import type { Fields } from '../../documents/canvas.ts';
import { Board } from './board.ts';
import { isChanged, setFields, word, type Canvas, type Item } from './canvas-file.ts';
import { layOut, type Asked } from './lay-out.ts';
import type { CanvasRequest, EdgeRequest, NodeRequest } from './request.ts';

/** The fields of each type of node. The first is required, except of a group. */
const CONTENT = {
  text: ['text'],
  file: ['file', 'subpath'],
  link: ['url'],
  group: ['label', 'background', 'backgroundStyle'],
} as const;
const TYPES = ['text', 'file', 'link', 'group'] as const;

/** Changes `canvas`. Gives the pairs of a change and another that it needs. */
export function editCanvas(canvas: Canvas, request: CanvasRequest, isAgents: (item: Item) => boolean): [Item, Item][] {
  const board = new Board();
  const [nodes, edges] = [new Index(canvas.nodes), new Index(canvas.edges)];
  const removed = new Set(request.remove);
  const open = (id: string | undefined, own: Index, other: Index) => {
    if (id && removed.has(id)) throw new Error(`${id} is both given and removed. Choose one.`);
    if (id && other.find(id) && !own.find(id)) throw new Error(`The id ${id} is taken. Give another, or none.`);
    return own.open(id);
  };

  const asked: Asked = new Map();
  for (const given of request.nodes) {
    const item = open(given.id, nodes, edges);
    setNode(item, given);
    asked.set(item, { ...asked.get(item), ...given });
  }
  for (const id of removed) {
    const item = nodes.find(id) ?? edges.find(id);
    if (!item) throw new Error(`remove: there is no node or edge ${id}. read_live_canvas gives the ids.`);
    item.now = undefined;
  }

  const nameOf = ({ fromNode, toNode, label }: Fields) => JSON.stringify([fromNode, toNode, label].map(word));
  const known = new Map(request.edges.length > 0 ? canvas.edges.map(({ id, now }) => [now && nameOf(now), id]) : []);
  const sided = new Map<Item, EdgeRequest>();
  for (const given of request.edges) {
    // An edge that is there already is not drawn twice.
    const item = open(given.id || known.get(nameOf(given)), edges, nodes);
    if (!item.now) item.now = { id: item.id };
    setFields(item, withoutEmpty({ ...given, id: item.now.id }));
    for (const end of ['fromNode', 'toNode']) {
      const node = nodes.find(word(item.now?.[end]));
      if (!node?.now)
        throw new Error(`edges: ${end} must be the id of a node, and "${word(item.now?.[end])}" is none.`);
      if (!node.was) board.needs.push([item, node]);
    }
    sided.set(item, given);
  }
  for (const edge of removed.size > 0 ? canvas.edges : []) {
    for (const end of ['fromNode', 'toNode']) {
      const [had, has] = [edge.was, edge.now].map((fields) => fields && removed.has(word(fields[end])));
      const node = had && nodes.find(word(edge.was?.[end]));
      if (!node) continue;
      if (has) edge.now = undefined;
      board.needs.push([node, edge]);
      if (has) board.needs.push([edge, node]);
    }
  }

  layOut(canvas, board, { asked, sided, isAgents });
  canvas.nodes = stacked(board, canvas.nodes);
  return board.needs.filter((pair) => pair.every(isChanged));
}

class Index {
  readonly #items: Item[];
  readonly #byId = new Map<string, Item | 'several'>();

  constructor(items: Item[]) {
    this.#items = items;
    for (const item of items) if (item.id) this.#byId.set(item.id, this.#byId.has(item.id) ? 'several' : item);
  }

  find(id: string): Item | undefined {
    const found = this.#byId.get(id);
    if (found === 'several') throw new Error(`The canvas has the id ${id} more than once. Mend it in a text editor.`);
    return found;
  }

  /** The item with this id, or a new one. */
  open(id: string | undefined): Item {
    const found = id ? this.find(id) : undefined;
    if (found) return found;
    const item = { id: id || randomBytes(8).toString('hex') };
    this.#items.push(item);
    this.#byId.set(item.id, item);
    return item;
  }
}

function setNode(item: Item, given: NodeRequest): void {
  const implied = TYPES.find((type) => given[CONTENT[type][0]]) ?? (given.text === '' ? 'text' : undefined);
  const type = given.type ?? (word(item.now?.type) || implied);
  if (!type) {
    const start = given.id ? `There is no node ${given.id}, and a new one` : 'A new node';
    throw new Error(`${start} needs text, file, url or, for a group, label.`);
  }
  const fields: Fields = { id: item.was?.id ?? item.id, type };
  for (const other of TYPES) {
    for (const key of CONTENT[other]) {
      if (other !== type && given[key]) throw new Error(`${item.id} is a ${type} node, which has no ${key}.`);
      if (other === type && given[key] !== undefined) fields[key] = given[key] || (key === 'text' ? '' : undefined);
      else if (other !== type && other === item.now?.type) fields[key] = undefined;
    }
  }
  if (given.file && given.file !== item.now?.file) fields.subpath ??= undefined;
  // The keys are set here so that they stand in Obsidian's order.
  if (!item.now) Object.assign(fields, { x: 0, y: 0, width: given.width ?? 0, height: given.height ?? 0 });
  if (given.color !== undefined) fields.color = given.color || undefined;
  setFields(item, fields);
  const required = TYPES.find((one) => one === type && one !== 'group');
  if (required && item.now?.[CONTENT[required][0]] === undefined)
    throw new Error(`${item.id} is a ${type} node, and needs ${CONTENT[required][0]}.`);
}

function withoutEmpty(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value === '' ? undefined : value]));
}

/** Later nodes are drawn on top, so a new group goes before the first node in it. Nothing else changes its turn. */
function stacked(board: Board, items: Item[]): Item[] {
  const groups = [...board.shapes].filter(({ isGroup, item }) => isGroup && !item.was);
  if (groups.length === 0) return items;
  const turns = new Map(items.map((item, index) => [item, index]));
  for (const group of groups.sort((a, b) => a.width * a.height - b.width * b.height)) {
    const first = board.inside(group).reduce((low, { item }) => Math.min(low, turns.get(item) ?? low), Infinity);
    if (first < (turns.get(group.item) ?? 0)) turns.set(group.item, first - 1e-6);
  }
  return items.toSorted((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
}
