import type { Fields } from '../../documents/canvas.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Box = Size & Point;

/** Obsidian's grid. */
const GRID = 20;
/** Between two shapes, and between a group's border and what it holds. It leaves room for a group's label. */
export const GAP = 40;
/** Between two shapes that an edge joins. */
export const EDGE_LENGTH = 100;

export const right = ({ x, width }: Box) => x + width;
export const bottom = ({ y, height }: Box) => y + height;
export const onGrid = (length: number) => Math.ceil(length / GRID) * GRID + 0;

export function boxOf({ x, y, width, height }: Fields): Box {
  return { x: Number(x) || 0, y: Number(y) || 0, width: Number(width) || 0, height: Number(height) || 0 };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < right(b) && b.x < right(a) && a.y < bottom(b) && b.y < bottom(a);
}

/** JSON Canvas has no list of members: a group holds what lies wholly inside it. */
export function holds(group: Box, box: Box): boolean {
  return box.x >= group.x && box.y >= group.y && right(box) <= right(group) && bottom(box) <= bottom(group);
}

export function around(boxes: Box[], margin = 0): Box {
  const least = (measure: (box: Box) => number) => boxes.reduce((low, box) => Math.min(low, measure(box)), Infinity);
  const [x, y] = [least((box) => box.x) - margin, least((box) => box.y) - margin];
  return { x, y, width: margin - least((box) => -right(box)) - x, height: margin - least((box) => -bottom(box)) - y };
}

/** How many columns near the wanted one are tried. */
const COLUMNS = 16;

/** The place nearest to `wanted` that keeps a gap to every obstacle. Only `bounds` can leave it with none. */
export function freeSpot(wanted: Box, obstacles: Box[], bounds?: Box): Point | undefined {
  const { width, height } = wanted;
  const sorted = obstacles.toSorted((a, b) => a.y - b.y);
  const beside = new Set([wanted.x, bounds?.x ?? wanted.x]);
  for (const box of sorted) beside.add(right(box) + GAP).add(box.x - GAP - width);
  const columns = [...beside]
    .filter((x) => !bounds || (x >= bounds.x && x + width <= right(bounds)))
    .sort((a, b) => Math.abs(a - wanted.x) - Math.abs(b - wanted.x));

  let best: (Point & { cost: number }) | undefined;
  for (const x of columns.slice(0, COLUMNS)) {
    // To step sideways costs more, so that the nodes that follow one node form a column.
    const aside = 3 * Math.abs(x - wanted.x);
    if (best && aside >= best.cost) break;
    const consider = (top: number, end: number) => {
      const lowest = Math.min(end, bounds ? bottom(bounds) : Infinity) - height;
      const y = Math.min(Math.max(wanted.y, top), lowest);
      const cost = aside + Math.abs(y - wanted.y);
      if (top <= lowest && cost <= (best?.cost ?? Infinity)) best = { x, y, cost };
    };
    let top = bounds?.y ?? -Infinity;
    for (const box of sorted) {
      if (box.x - GAP >= x + width || right(box) + GAP <= x) continue;
      consider(top, box.y - GAP);
      top = Math.max(top, bottom(box) + GAP);
    }
    consider(top, Infinity);
  }
  return best;
}

/** The sides at which an edge leaves and arrives: those that face each other, unless that leads through a card. */
export function sidesBetween(from: Box, to: Box, isBlocked: (way: Box) => boolean): [string, string] {
  if (from === to) return ['right', 'top'];
  const across = Math.max(to.x - right(from), from.x - right(to));
  const down = Math.max(to.y - bottom(from), from.y - bottom(to));
  const middles = around([from, to].map((box) => ({ ...centreOf(box), width: 0, height: 0 })));
  if (across >= GAP || across >= down) {
    const isForward = to.x > from.x;
    if (down < 0 && isBlocked(middles)) return isForward ? ['top', 'top'] : ['bottom', 'bottom'];
    return isForward ? ['right', 'left'] : ['left', 'right'];
  }
  if (isBlocked(middles)) return ['right', 'right'];
  return to.y > from.y ? ['bottom', 'top'] : ['top', 'bottom'];
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + Math.round(width / 2), y: y + Math.round(height / 2) };
}
