import { oneLine } from '../../core/text.ts';
import { OfficeFile, type Relationship } from './office-file.ts';
import type { Part } from './part.ts';
import { WordStyles } from './word-styles.ts';
import { child, children, setting, type XmlElement } from './xml.ts';

const NOTE_KINDS = ['footnote', 'endnote', 'comment'];
/** Tracked deletions, settings, phonetic guides, and the second copy of a shape that is kept for older programs. */
const UNSEEN = new Set(['del', 'moveFrom', 'pPr', 'rPr', 'sdtPr', 'sectPr', 'rt', 'Fallback']);
const SIGNS: Partial<Record<string, string>> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };
/** Word allows no more. */
const MOST_COLUMNS = 63;

interface Block {
  text: string;
  heading?: string;
  isItem?: boolean;
  /** The footnotes, endnotes and comments that it refers to, written out. */
  notes: string[];
}

/** Markdown, a part for each heading, as the document reads with its tracked changes accepted. */
export async function readDocx(bytes: Buffer): Promise<Part[]> {
  const file = await OfficeFile.open(bytes);
  const { root, related } = await file.main('document');
  const filesOf = (...types: string[]) =>
    related.filter(({ type }) => types.includes(type)).map(({ target }) => target);
  const styles = new WordStyles(await file.tree(filesOf('styles')[0]), await file.tree(filesOf('numbering')[0]));
  const readerOf = async (name: string) => new Reader(styles, await file.relationshipsOf(name));

  const notes = new Map<string, string>();
  for (const kind of NOTE_KINDS) {
    for (const name of filesOf(`${kind}s`)) {
      const reader = await readerOf(name);
      for (const note of children(await file.tree(name), kind)) {
        const { id, author } = note.attributes;
        notes.set(`${kind}Reference ${id}`, (author ? `${author}: ` : '') + reader.line(note));
      }
    }
  }

  const parts = sections(new Reader(styles, related, notes).blocks(root));
  const margins = new Set<string>();
  for (const name of filesOf('header', 'footer')) {
    const tree = await file.tree(name);
    const text = tree ? (await readerOf(name)).line(tree) : '';
    // Most hold a page number alone.
    if (/\p{L}/u.test(text)) margins.add(text);
  }
  return margins.size > 0 ? [...parts, { text: ['[Page headers and footers]', ...margins].join('\n') }] : parts;
}

function sections(blocks: Block[]): Part[] {
  const groups: Block[][] = [];
  for (const block of blocks) {
    if (block.heading !== undefined || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(block);
  }
  return groups.map((group) => {
    const body = group.map(({ text, isItem }, at) => (isItem && group[at - 1]?.isItem ? '\n' : '\n\n') + text);
    const text = [body.join('').slice(2), ...group.flatMap(({ notes }) => notes)].join('\n\n');
    const heading = group[0]?.heading;
    return heading === undefined ? { text } : { heading, text };
  });
}

/** Turns one XML file of the document into Markdown. */
class Reader {
  readonly #styles: WordStyles;
  readonly #addresses: Map<string | undefined, string>;
  readonly #notes: Map<string, string>;
  readonly #noteCounts = new Map<string, number>();
  /** Met since the last block ended. */
  #pendingNotes: string[] = [];
  /** The text of paragraphs whose end was deleted, which joins the next. */
  #carried = '';

  constructor(styles: WordStyles, related: Relationship[], notes = new Map<string, string>()) {
    this.#styles = styles;
    this.#addresses = new Map(related.map(({ id, target }) => [id, target]));
    this.#notes = notes;
  }

  blocks(parent: XmlElement): Block[] {
    const found = within(parent, 'p', 'tbl');
    return found.flatMap((element, at) => {
      const block = element.name === 'p' ? this.#paragraph(element, found[at + 1]) : { text: this.#table(element) };
      return block.text ? [{ ...block, notes: this.#pendingNotes.splice(0) }] : [];
    });
  }

  /** Blocks on one line, for a cell, a note or a text box. Their notes go to the block around them. */
  line(parent: XmlElement): string {
    const blocks = this.blocks(parent);
    this.#pendingNotes.unshift(...blocks.flatMap(({ notes }) => notes));
    return oneLine(blocks.map(({ text, heading }) => heading ?? text).join(' '));
  }

  #paragraph(paragraph: XmlElement, next: XmlElement | undefined): Omit<Block, 'notes'> {
    const carried = this.#carried;
    this.#carried = '';
    const whole = carried + this.#inline(paragraph);
    const mark = child(paragraph, 'pPr', 'rPr');
    if ((child(mark, 'del') ?? child(mark, 'moveFrom')) && (next?.name === 'p' || !whole)) {
      this.#carried = whole;
      return { text: '' };
    }
    const item = this.#styles.nextMarker(paragraph);
    if (!whole.trim()) return { text: '' };
    const text = item ? `${item.marker} ${whole.trim()}` : whole.trim();
    const level = this.#styles.headingLevel(paragraph);
    if (level) return { heading: oneLine(text), text: `${'#'.repeat(Math.min(level, 6))} ${oneLine(text)}` };
    return item ? { text: '    '.repeat(item.depth) + text, isItem: true } : { text };
  }

  #table(table: XmlElement): string {
    const blanks = (count: string | undefined, less = 0) =>
      Array.from({ length: Math.min(+(count ?? 0), MOST_COLUMNS) - less }, () => '');
    const rows = within(table, 'tr')
      .filter((row) => !child(row, 'trPr', 'del'))
      .map((row) => [
        ...blanks(setting(row, 'trPr', 'gridBefore')),
        ...within(row, 'tc').flatMap((cell) => [
          this.line(cell).replace(/\\?\|/g, '\\|'),
          ...blanks(setting(cell, 'tcPr', 'gridSpan'), 1),
        ]),
      ]);
    const [first = [], ...others] = rows;
    if (!rows.some((row) => row.some(Boolean))) return '';
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    const header = Array.from({ length: width }, (_, at) => first[at] ?? '');
    return [header, header.map(() => '---'), ...others].map((row) => `| ${row.join(' | ')} |`).join('\n');
  }

  #inline(parent: XmlElement): string {
    let text = '';
    for (const element of parent.children) if (!UNSEEN.has(element.name)) text += this.#piece(element);
    return text;
  }

  #piece(element: XmlElement): string {
    const { name, attributes } = element;
    switch (name) {
      case 't':
        return element.text;
      case 'r': {
        const hidden = child(element, 'rPr', 'vanish');
        return hidden && !/^(0|false|off)$/.test(hidden.attributes.val ?? '') ? '' : this.#inline(element);
      }
      case 'hyperlink': {
        const [label, address] = [this.#inline(element), this.#addresses.get(attributes.id)];
        return label && address && address !== label ? `[${label}](${address})` : label;
      }
      case 'footnoteReference':
      case 'endnoteReference':
      case 'commentReference':
        return this.#refer(name, attributes.id);
      case 'txbxContent':
        return ` ${this.line(element)} `;
      case 'docPr':
        return attributes.descr ? `[Image: ${oneLine(attributes.descr)}]` : '';
      // The parts of an equation that would run together.
      case 'f':
        return element.children.length
          ? `(${this.#inline(child(element, 'num') ?? element)})/(${this.#inline(child(element, 'den') ?? element)})`
          : '';
      case 'sup':
      case 'sub':
        return this.#inline(element).replace(/.+/s, name === 'sup' ? '^($&)' : '_($&)');
      case 'rad':
        return `${this.#inline(child(element, 'deg') ?? element)}√(${this.#inline(child(element, 'e') ?? element)})`;
      default:
        return SIGNS[name] ?? this.#inline(element);
    }
  }

  #refer(reference: string, id: string | undefined): string {
    const note = this.#notes.get(`${reference} ${id}`);
    if (note === undefined) return '';
    const count = (this.#noteCounts.get(reference) ?? 0) + 1;
    this.#noteCounts.set(reference, count);
    const label = `[^${reference === 'footnoteReference' ? '' : reference.replace('Reference', '-')}${count}]`;
    this.#pendingNotes.push(`${label}: ${note}`);
    return label;
  }
}

/** The nearest elements of these names, through wrappers such as content controls and tracked insertions. */
function within(parent: XmlElement, ...names: string[]): XmlElement[] {
  return parent.children.flatMap((element) =>
    names.includes(element.name) ? element : UNSEEN.has(element.name) ? [] : within(element, ...names),
  );
}
