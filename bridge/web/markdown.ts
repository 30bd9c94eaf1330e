import Turndown from 'turndown/lib/turndown.browser.cjs.js';

const LINK_SCHEMES = ['http:', 'https:', 'mailto:', 'tel:'];

/** An element as Markdown with tables and fenced code. Its links are absolute, from `base`. */
export function toMarkdown(element: HTMLElement, base: string): string {
  const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', hr: '---', emDelimiter: '*' });
  const escape = turndown.escape.bind(turndown);
  // Inside a word an underscore marks nothing, and a name should be quoted as it is written.
  turndown.escape = (text) => escape(text).replace(/(?<=[\p{L}\d])\\_(?=[\p{L}\d])/gu, '_');

  const target = (node: Element, attribute: string) => {
    const given = node.getAttribute(attribute);
    const url = given === null ? null : URL.parse(given, base);
    return url && LINK_SCHEMES.includes(url.protocol) ? url.href.replace(/[()]/g, '\\$&') : undefined;
  };
  const rule = (filter: Turndown.Filter, replacement: (content: string, node: HTMLElement) => string) =>
    turndown.addRule(String(filter), { filter, replacement });

  rule('a', (content, node) => {
    const [text, href] = [inOneLine(content), target(node, 'href')];
    if (!href || !text) return content;
    // The sign beside a heading that links to it.
    if (/^[#¶§]$/.test(text)) return '';
    // A link around blocks, such as a card, stays apart from the next.
    return content.includes('\n') ? `\n\n[${text.replace(/^#+ /, '')}](${href})\n\n` : `[${text}](${href})`;
  });
  rule('img', (_, node) => {
    const [alt, src] = [escape(inOneLine(node.getAttribute('alt') ?? '')), target(node, 'src')];
    return src ? `![${alt}](${src})` : alt;
  });
  rule('pre', (_, node) => {
    const code = (node.textContent ?? '').replace(/^\r?\n/, '').trimEnd();
    const language = /^lang(?:uage)?-([\w+#-]+)/.exec(node.className)?.[1];
    const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    return `\n\n${fence}${language ?? ''}\n${code}\n${fence}\n\n`;
  });
  rule(['del', 's'], (content) => `~~${content}~~`);
  rule('sup', (content, node) => (node.querySelector('a') ? content : `<sup>${content}</sup>`));
  rule('table', (content, node) => {
    const rows = isLayout(node)
      ? []
      : gridOf(node, (cell) => inOneLine(turndown.turndown(cell)).replaceAll('|', '\\|'));
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    if (width < 2) return `\n\n${content}\n\n`;
    const line = (row: string[]) => `| ${Array.from({ length: width }, (_, at) => row[at] ?? '').join(' | ')} |`;
    const lines = rows.map(line).toSpliced(1, 0, line(Array<string>(width).fill('---')));
    return `\n\n${escape(inOneLine(node.querySelector('caption')?.textContent ?? ''))}\n\n${lines.join('\n')}\n\n`;
  });
  return turndown.turndown(element);
}

const inOneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Whether a table places a page's parts, or holds blocks that a Markdown cell cannot. */
function isLayout(table: HTMLElement): boolean {
  return table.getAttribute('role') === 'presentation' || Boolean(table.querySelector('table, pre, h1, h2, h3'));
}

/** A table's rows. A cell that spans others is repeated in them, so that each value stays under its heading. */
function gridOf(table: HTMLElement, show: (cell: HTMLElement) => string): string[][] {
  const rows = Array.from(table.querySelectorAll('tr'));
  const grid = rows.map((): string[] => []);
  const span = (cell: Element, name: string) => Math.min(Math.max(Number(cell.getAttribute(name)) || 1, 1), 100);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row.querySelectorAll<HTMLElement>('th, td')) {
      while (grid[top]?.[left] !== undefined) left++;
      const [text, right] = [show(cell), left + span(cell, 'colspan')];
      for (const covered of grid.slice(top, top + span(cell, 'rowspan')))
        for (let at = left; at < right; at++) covered[at] = text;
    }
  }
  return grid;
}
