// Lays out boxes among themselves, from the origin, in time that grows with their number.
import { around, EDGE_LENGTH, GAP, onGrid, type Box, type Size } from './geometry.ts';

export interface Link<T> {
  from: T;
  to: T;
  /** The room that its label takes. */
  length: number;
}

/** Boxes that keep their places among each other. */
export interface Block<T> extends Size {
  boxes: T[];
}

interface Vertex<T> {
  box: T;
  out: Vertex<T>[];
  near: Vertex<T>[];
  isTarget: boolean;
  labelLength: number;
  column: number;
  /** In the tree that decides the rows. */
  children: Vertex<T>[];
  parent?: Vertex<T>;
  /** The height of it and all below it in that tree, and where that starts. */
  span: number;
  top: number;
}

/** One block for each set of linked boxes, in which the links run from left to right. */
export function blocksOf<T extends Box>(boxes: T[], links: Link<T>[]): Block<T>[] {
  const vertices = new Map<T, Vertex<T>>();
  for (const box of boxes)
    vertices.set(box, {
      box,
      out: [],
      near: [],
      isTarget: false,
      labelLength: 0,
      column: 0,
      children: [],
      span: 0,
      top: 0,
    });
  for (const link of links) {
    const [from, to] = [vertices.get(link.from), vertices.get(link.to)];
    if (!from || !to || from === to) continue;
    from.out.push(to);
    from.near.push(to);
    to.near.push(from);
    to.isTarget = true;
    to.labelLength = Math.max(to.labelLength, link.length);
  }

  const setOf = new Map<Vertex<T>, Vertex<T>[]>();
  const sets: Vertex<T>[][] = [];
  for (const vertex of vertices.values()) {
    if (!setOf.has(vertex)) {
      const [set, reached]: [Vertex<T>[], Set<Vertex<T>>] = [[], new Set([vertex])];
      for (const one of reached) {
        setOf.set(one, set);
        for (const other of one.near) reached.add(other);
      }
      sets.push(set);
    }
    setOf.get(vertex)?.push(vertex);
  }
  return sets.map(layered);
}

/** The blocks as one, in rows, about as wide as a screen is for its height. */
export function packed<T extends Box>(blocks: Block<T>[], widest = Infinity): Block<T> {
  const area = blocks.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const limit = Math.min(widest, Math.sqrt(area * 2));
  let [x, y, rowHeight] = [0, 0, 0];
  for (const { boxes, width, height } of blocks) {
    if (x > 0 && x + width > limit) [x, y, rowHeight] = [0, y + rowHeight + GAP, 0];
    shift(boxes, x, y);
    x += width + GAP;
    rowHeight = Math.max(rowHeight, height);
  }
  return blockOf(blocks.flatMap(({ boxes }) => boxes));
}

export function shift(boxes: Box[], x: number, y: number): void {
  for (const box of boxes) [box.x, box.y] = [box.x + x, box.y + y];
}

function layered<T extends Box>(vertices: Vertex<T>[]): Block<T> {
  const order = inFlowOrder(vertices);
  const done = new Set<Vertex<T>>();
  for (const vertex of order) {
    done.add(vertex);
    for (const next of vertex.out) {
      if (!done.has(next) && next.column <= vertex.column) [next.column, next.parent] = [vertex.column + 1, vertex];
    }
  }
  const roots: Vertex<T>[] = [];
  for (const vertex of vertices) (vertex.parent?.children ?? roots).push(vertex);
  // A side branch starts next to what it feeds.
  for (const root of roots.filter(({ children, out }) => children.length === 0 && out.length > 0))
    root.column = Math.max(0, root.out.reduce((low, { column }) => Math.min(low, column), Infinity) - 1);

  const columns: { x: number; width: number; before: number }[] = [];
  for (const { column: index, box, labelLength } of order) {
    const column = (columns[index] ??= { x: 0, width: 0, before: EDGE_LENGTH });
    column.width = Math.max(column.width, box.width);
    column.before = Math.max(column.before, onGrid(labelLength));
  }
  columns.reduce((end, column) => (column.x = end + column.before) + column.width, 0);

  const heightOf = (row: Vertex<T>[]) => row.reduce((sum, { span }) => sum + span + GAP, -GAP);
  const stack = (row: Vertex<T>[], top: number) => row.reduce((y, one) => (one.top = y) + one.span + GAP, top);
  for (const vertex of order.toReversed()) vertex.span = Math.max(vertex.box.height, heightOf(vertex.children));
  stack(roots, 0);
  for (const { box, column, top, span, children } of order) {
    box.x = columns[column]?.x ?? 0;
    box.y = top + Math.floor((span - box.height) / 2);
    stack(children, top + Math.floor((span - heightOf(children)) / 2));
  }
  return blockOf(vertices.map(({ box }) => box));
}

/** Each vertex before those that it leads to, except along a link that closes a loop. */
function inFlowOrder<T>(vertices: Vertex<T>[]): Vertex<T>[] {
  const seen = new Set<Vertex<T>>();
  const finished: Vertex<T>[] = [];
  const starts = [...vertices.filter(({ isTarget }) => !isTarget), ...vertices];
  const path: { vertex?: Vertex<T>; rest: Iterator<Vertex<T>, undefined> }[] = [{ rest: starts.values() }];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const next = step.rest.next().value;
    if (!next) {
      path.pop();
      if (step.vertex) finished.push(step.vertex);
    } else if (!seen.has(next)) {
      seen.add(next);
      path.push({ vertex: next, rest: next.out.values() });
    }
  }
  return finished.reverse();
}

function blockOf<T extends Box>(boxes: T[]): Block<T> {
  const { x, y, width, height } = around(boxes);
  shift(boxes, -x, -y);
  return { boxes, width, height };
}
