/** US dollars, with enough digits to tell small amounts apart. */
export function formatCost(dollars: number): string {
  if (dollars === 0) return '$0';
  return dollars < 0.0001 ? 'under $0.0001' : `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`;
}
