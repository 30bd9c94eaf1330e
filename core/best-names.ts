import { fold } from './paths.ts';

const MOST = 30;

/** `key` is folded. Of two that match alike, the heavier comes first. */
export interface Ranked {
  key: string;
  weight: number;
}

/** The best matches: the whole name, its start, anywhere in it, and last every word somewhere in the path. */
export function best<T extends Ranked & { place?: string }>(all: Iterable<T>, typed: string): T[] {
  const query = fold(typed.trim());
  const words = query.split(/\s+/);
  const tierOf = ({ key, place = key }: T) => {
    if (!words.every((word) => place.includes(word))) return 0;
    if (key === query || place === query) return 4;
    return key.startsWith(query) ? 3 : key.includes(query) ? 2 : 1;
  };
  let kept: { one: T; tier: number }[] = [];
  const order = (a: (typeof kept)[number], b: (typeof kept)[number]) => b.tier - a.tier || b.one.weight - a.one.weight;
  const trim = () => (kept = kept.sort(order).slice(0, MOST));
  let worst: (typeof kept)[number] | undefined;
  for (const one of all) {
    const tier = tierOf(one);
    if (tier === 0 || (worst && order({ one, tier }, worst) >= 0)) continue;
    if (kept.push({ one, tier }) > MOST * 20) worst = trim().at(-1);
  }
  return trim().map(({ one }) => one);
}
