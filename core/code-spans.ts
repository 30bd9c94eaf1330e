/** A fenced block, closed or not, or inline code. */
const CODE = /(^[\t >]*(?:```|~~~)[^`\n]*$[^]*?(?:^[\t >]*(?:```+|~~~+)[\t ]*$|(?![^]))|``[^\n]{1,1000}?``|`[^`\n]+`)/m;

/** Rewrites the parts of Markdown that are not code. */
export function mapProse(text: string, change: (prose: string) => string): string {
  return text
    .split(CODE)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join('');
}

export function outsideCode(text: string): string {
  return text
    .split(CODE)
    .filter((_, index) => index % 2 === 0)
    .join(' ');
}
