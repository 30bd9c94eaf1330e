import { checkLimit } from '../../core/limits.ts';
import { numberStyles, plainNumber, type ShowNumber } from './cell-formats.ts';
import { columnOf, Grid } from './grid.ts';
import { damaged, OfficeFile } from './office-file.ts';
import type { Part } from './part.ts';
import { child, children, type XmlListener } from './xml.ts';

/** Each worksheet as CSV, hidden ones too. A formula gives its saved result, or itself where there is none. */
export async function readXlsx(bytes: Buffer): Promise<Part[]> {
  const file = await OfficeFile.open(bytes);
  const { root, related } = await file.main('workbook');
  const fileOf = (wanted: string) => related.find(({ type }) => type === wanted)?.target;
  const countsFrom1904 = /^(1|true)$/.test(child(root, 'workbookPr')?.attributes.date1904 ?? '');
  const styles = numberStyles(await file.tree(fileOf('styles')), countsFrom1904);

  const shared: string[] = [];
  const sharedFile = fileOf('sharedStrings');
  if (sharedFile) await file.stream(sharedFile, sharedStrings(shared));

  const parts: Part[] = [];
  let length = 0;
  for (const { attributes } of children(child(root, 'sheets'), 'sheet')) {
    const sheet = unescaped(attributes.name ?? '');
    const link = related.find(({ id }) => id === attributes.id);
    if (!link && attributes.id) throw damaged(`the sheet ${sheet} is missing`);
    // The others are charts, dialogs and macros.
    if (link?.type !== 'worksheet') continue;
    const grid = new Grid();
    await file.stream(link.target, cells(grid, shared, styles));
    const text = grid.toCsv();
    checkLimit('EXTRACTED_CHARACTERS', (length += text.length), 'Its text', 'Split the file.');
    parts.push({ sheet, text });
  }
  return parts;
}

/** Characters that XML cannot hold are written as `_x000D_`. */
function unescaped(text: string): string {
  const whole = text.includes('_x')
    ? text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    : text;
  return whole.includes('\r') ? whole.replace(/\r+\n?/g, '\n') : whole;
}

/** Gathers a string from its runs, without the phonetic guide that Japanese text carries. */
class RichText implements XmlListener {
  #text = '';
  #inText = false;
  #inGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.#inGuide = true;
    this.#inText = name === 't' && !this.#inGuide;
  }

  close(name: string): void {
    if (name === 'rPh') this.#inGuide = false;
    this.#inText = false;
  }

  text(text: string): void {
    if (this.#inText) this.#text += text;
  }

  take(): string {
    const text = unescaped(this.#text);
    this.#text = '';
    return text;
  }
}

function sharedStrings(strings: string[]): XmlListener {
  const rich = new RichText();
  return {
    open: (name) => rich.open(name),
    text: (text) => rich.text(text),
    close: (name) => (name === 'si' ? void strings.push(rich.take()) : rich.close(name)),
  };
}

function cells(grid: Grid, shared: string[], styles: ShowNumber[]): XmlListener {
  const inline = new RichText();
  let [row, column] = [-1, -1];
  let cell: Partial<Record<string, string>> = {};
  let inside = '';
  let value = '';
  let formula: string | undefined;

  function shown(): string {
    const inlineText = inline.take();
    if (inlineText) return inlineText;
    if (value === '') {
      if (formula === undefined || cell.t === 'str') return '';
      // A cell that shares another's formula does not spell it out.
      return `=${formula || '(a formula filled from an earlier cell)'}`;
    }
    switch (cell.t ?? 'n') {
      case 's':
        return shared[+value] ?? '';
      case 'b':
        return value === '0' || value === 'false' ? 'FALSE' : 'TRUE';
      case 'd':
        return value.replace(/T00:00:00(\.0+)?Z?$/, '').replace('T', ' ');
      case 'n': {
        const show = styles[+(cell.s ?? 0)] ?? plainNumber;
        // A script may write a whole number with more digits than a float holds.
        const isAsWritten = Number.isNaN(+value) || (show === plainNumber && /^-?\d+$/.test(value));
        return isAsWritten ? value : show(+value);
      }
      default:
        return unescaped(value);
    }
  }

  return {
    open(name, attributes) {
      inside = name;
      if (name === 'c') {
        cell = attributes() || {};
        // References are optional: a row or cell without one follows the one before.
        column = cell.r ? columnOf(cell.r) : column + 1;
        value = '';
        formula = undefined;
      } else if (name === 'row') {
        const { r } = attributes() || {};
        row = r ? +r - 1 : row + 1;
        column = -1;
      } else if (name === 'f') formula = '';
      else inline.open(name);
    },
    text(text) {
      if (inside === 'v') value += text;
      else if (inside === 'f') formula += text;
      else inline.text(text);
    },
    close(name) {
      inside = '';
      if (name === 'c') grid.set(row, column, shown());
      else inline.close(name);
    },
  };
}
