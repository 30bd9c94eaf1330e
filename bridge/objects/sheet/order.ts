// The engine computes from the top, and follows a reference to a later cell by recursion, which overflows its stack
// within a thousand steps. A balance in a ledger that has its newest row first is such a chain.
import { addressOf, type Place } from './address.ts';
import { referencesOf } from './formula.ts';

export interface Formula extends Place {
  entry: string;
}

/** The formulas, each after those that it names. Undefined when they are in such an order already. */
export function computingOrder(formulas: Formula[]): Formula[] | undefined {
  const nodes = formulas.map((formula, at) => ({
    formula,
    at,
    references: referencesOf(formula.entry),
    isSeen: false,
  }));
  const byAddress = new Map(nodes.map((node) => [addressOf(node.formula), node]));
  const named = ({ references }: (typeof nodes)[number]) =>
    references.flatMap((reference) => reference.split(':').flatMap((corner) => byAddress.get(corner) ?? []));
  if (!nodes.some((node) => named(node).some(({ at }) => at > node.at))) return undefined;

  // Only the corners of a range are followed, so a formula with one starts last.
  const hasRange = ({ references }: (typeof nodes)[number]) => Number(references.some((one) => one.includes(':')));
  const stack = nodes
    .toSorted((a, b) => hasRange(b) - hasRange(a) || b.at - a.at)
    .map((node) => ({ node, isReady: false }));
  const order: Formula[] = [];
  for (let step; (step = stack.pop());) {
    const { node, isReady } = step;
    if (isReady) order.push(node.formula);
    if (node.isSeen) continue;
    node.isSeen = true;
    stack.push({ node, isReady: true }, ...named(node).map((next) => ({ node: next, isReady: false })));
  }
  return order;
}
