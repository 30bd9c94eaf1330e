// What a .docx paragraph is, which its styles and the document's numbering decide.
import { child, children, setting, type XmlElement } from './xml.ts';

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
/** Styles can be based on each other in a ring. */
const MOST_ANCESTORS = 20;

export class WordStyles {
  readonly #styles: Map<string | undefined, XmlElement>;
  readonly #lists: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  /** Lists that share a definition count on from each other, unless one restarts a level. */
  readonly #counts = new Map<XmlElement, (number | undefined)[]>();
  readonly #restarted = new Set<XmlElement>();

  constructor(styles: XmlElement | undefined, numbering: XmlElement | undefined) {
    const byId = (parent: XmlElement | undefined, name: string, id: string) =>
      new Map(children(parent, name).map((element) => [element.attributes[id] ?? '', element]));
    this.#styles = byId(styles, 'style', 'styleId');
    this.#lists = byId(numbering, 'num', 'numId');
    this.#definitions = byId(numbering, 'abstractNum', 'abstractNumId');
  }

  /** From 1, or 0 for body text. A style's id is in the author's language, but a built-in one's name is English. */
  headingLevel(paragraph: XmlElement): number {
    for (const source of this.#sources(paragraph)) {
      const outline = setting(source, 'pPr', 'outlineLvl');
      if (outline !== undefined) return +outline < 9 ? +outline + 1 : 0;
      const named = /^(?:heading ([1-9])|title)$/i.exec(setting(source, 'name') ?? '');
      if (named) return +(named[1] ?? 1);
    }
    return 0;
  }

  /** The bullet or number that Word shows before a paragraph. Call it once for each, in order. */
  nextMarker(paragraph: XmlElement): { marker: string; depth: number } | undefined {
    const sources = this.#sources(paragraph);
    const inherited = (name: string) =>
      sources.map((source) => setting(source, 'pPr', 'numPr', name)).find((value) => value !== undefined);
    const list = this.#lists.get(inherited('numId'));
    const definition = this.#definitionOf(list);
    if (!definition) return undefined;

    const ofLevel = (parent: XmlElement | undefined, name: string, level: number) =>
      children(parent, name).find(({ attributes }) => attributes.ilvl === String(level));
    const levelOf = (level: number) =>
      child(ofLevel(list, 'lvlOverride', level), 'lvl') ?? ofLevel(definition, 'lvl', level);
    const startOf = (level: number) => +(setting(levelOf(level), 'start') ?? 0);
    const style = setting(paragraph, 'pPr', 'pStyle');
    const linked = children(definition, 'lvl').find((level) => style && setting(level, 'pStyle') === style);
    const depth = Math.min(8, Math.max(0, parseInt(inherited('ilvl') ?? linked?.attributes.ilvl ?? '') || 0));

    const counts = (this.#counts.get(definition) ?? []).slice(0, depth + 1);
    const restart = child(ofLevel(list, 'lvlOverride', depth), 'startOverride');
    const before = counts[depth] ?? startOf(depth) - 1;
    counts[depth] = restart && !this.#restarted.has(restart) ? +(restart.attributes.val ?? 1) : before + 1;
    if (restart) this.#restarted.add(restart);
    this.#counts.set(definition, counts);

    if (setting(levelOf(depth), 'numFmt') === 'bullet') return { marker: '-', depth };
    const isLegal = child(levelOf(depth), 'isLgl');
    const marker = (setting(levelOf(depth), 'lvlText') ?? '').replace(/%([1-9])/g, (_, digit: string) => {
      const level = +digit - 1;
      return numeral((counts[level] ??= startOf(level)), isLegal ? 'decimal' : setting(levelOf(level), 'numFmt'));
    });
    return marker.trim() ? { marker: marker.trim(), depth } : undefined;
  }

  #definitionOf(list: XmlElement | undefined): XmlElement | undefined {
    const own = (of: XmlElement | undefined) => this.#definitions.get(setting(of, 'abstractNumId'));
    const listStyle = this.#styles.get(setting(own(list), 'numStyleLink'));
    return own(this.#lists.get(setting(listStyle, 'pPr', 'numPr', 'numId')) ?? list);
  }

  /** The paragraph, its style, and the styles that one is based on. */
  #sources(paragraph: XmlElement): XmlElement[] {
    const sources = [paragraph];
    let style = this.#styles.get(setting(paragraph, 'pPr', 'pStyle'));
    for (; style && sources.length <= MOST_ANCESTORS; style = this.#styles.get(setting(style, 'basedOn'))) {
      sources.push(style);
    }
    return sources;
  }
}

function numeral(count: number, format = 'decimal'): string {
  if (format === 'none' || format === 'bullet') return '';
  if (format === 'decimalZero') return String(count).padStart(2, '0');
  if (!(count >= 1 && count < 4000) || !/Letter|Roman/.test(format)) return String(count);
  let text = '';
  if (format.endsWith('Letter')) text = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  else for (const [sign, worth] of ROMAN) for (; count >= worth; count -= worth) text += sign;
  return format.startsWith('upper') ? text.toUpperCase() : text;
}
