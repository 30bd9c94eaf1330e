/**
 * Whether `a` from `i` up to `aEnd` becomes `b` from `j` on by at most `typos` changes. A change adds, drops or
 * replaces a letter, or swaps two.
 */
export function isWithinTypos(
  a: Uint16Array,
  i: number,
  aEnd: number,
  b: Uint16Array,
  j: number,
  typos: number,
): boolean {
  for (; i < aEnd && j < b.length && a[i] === b[j]; i++) j++;
  const gap = Math.abs(aEnd - i - (b.length - j));
  if (gap > typos) return false;
  if (i === aEnd || j === b.length) return true;
  if (typos === 0) return false;
  const isSwap = i + 1 < aEnd && a[i] === b[j + 1] && a[i + 1] === b[j];
  return (
    isWithinTypos(a, i + 1, aEnd, b, j + 1, typos - 1) ||
    isWithinTypos(a, i + 1, aEnd, b, j, typos - 1) ||
    isWithinTypos(a, i, aEnd, b, j + 1, typos - 1) ||
    (isSwap && isWithinTypos(a, i + 2, aEnd, b, j + 2, typos - 1))
  );
}
