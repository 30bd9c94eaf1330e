// Writes a workbook (ECMA-376, part 1, 18). Each formula comes with its value, for programs that compute nothing.
import { strToU8, zipSync } from 'fflate';
import { addressOf, type Place } from './address.ts';
import type { Value } from './entry.ts';
import { mapCode } from './formula.ts';
import { isUnderstood, showValue, type Values } from './values.ts';

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const CELL_LENGTH = 32_767;
const ERRORS = ['#DIV/0!', '#N/A', '#NAME?', '#NULL!', '#NUM!', '#REF!', '#VALUE!'];

/** Functions newer than the format are stored with a prefix (MS-XLSX, 2.2.2). So is nearly every name with a dot. */
const NEWER = new Set(
  `ACOT ACOTH AGGREGATE ARABIC ARRAYTOTEXT BASE BITAND BITLSHIFT BITOR BITRSHIFT BITXOR BYCOL BYROW CHOOSECOLS CHOOSEROWS
  COMBINA CONCAT COT COTH CSC CSCH DAYS DECIMAL DROP EXPAND FORMULATEXT GAMMA GAUSS HSTACK IFNA IFS IMCOSH IMCOT IMCSC
  IMCSCH IMSEC IMSECH IMSINH IMTAN ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET MAKEARRAY MAP MAXIFS MINIFS MUNIT
  NUMBERVALUE PDURATION PERCENTOF PERMUTATIONA PHI RANDARRAY REDUCE REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SEC SECH
  SEQUENCE SHEET SHEETS SORTBY SWITCH TAKE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW TRIMRANGE UNICHAR UNICODE
  UNIQUE VALUETOTEXT VSTACK WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR`.split(/\s+/),
);
const DOTTED_BUT_PLAIN = ['ERROR.TYPE', 'ISO.CEILING', 'NETWORKDAYS.INTL', 'WORKDAY.INTL'];

/** One worksheet a table. */
export function writeXlsx(tables: Values[]): Uint8Array {
  const styles = new Styles();
  const each = (write: (number: number) => string) => tables.map((_, at) => write(at + 1)).join('');
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const relations = (inner: string) => `<Relationships xmlns="${PACKAGE}/relationships">${inner}</Relationships>`;
  const override = (part: string, type: string) =>
    `<Override PartName="/xl/${part}" ContentType="${TYPE}.${type}+xml"/>`;
  const parts = {
    '[Content_Types].xml':
      `<Types xmlns="${PACKAGE}/content-types">` +
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
      '<Default Extension="xml" ContentType="application/xml"/>' +
      override('workbook.xml', 'sheet.main') +
      override('styles.xml', 'styles') +
      `${each((number) => override(`worksheets/sheet${number}.xml`, 'worksheet'))}</Types>`,
    '_rels/.rels': relations(relation('rId1', 'officeDocument', 'xl/workbook.xml')),
    'xl/_rels/workbook.xml.rels': relations(
      each((number) => relation(`rId${number}`, 'worksheet', `worksheets/sheet${number}.xml`)) +
        relation('styles', 'styles', 'styles.xml'),
    ),
    'xl/workbook.xml':
      `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>` +
      each((number) => `<sheet name="Sheet${number}" sheetId="${number}" r:id="rId${number}"/>`) +
      '</sheets></workbook>',
    ...Object.fromEntries(tables.map((table, at) => [`xl/worksheets/sheet${at + 1}.xml`, worksheet(table, styles)])),
    'xl/styles.xml': styles.toXml(),
  };
  const prolog = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(prolog + xml)] as const);
  return zipSync(Object.fromEntries(files), { level: 3 });
}

function worksheet(values: Values, styles: Styles): string {
  const widths = new Array<number>(values.width).fill(10);
  const rows = Array.from({ length: values.height }, (_, row) => {
    const cells = widths.map((width, column) => {
      if (row < 100) widths[column] = Math.max(width, showValue(values.value({ row, column }), '.').length + 3);
      return cell(values, { row, column }, styles);
    });
    return `<row r="${row + 1}">${cells.join('')}</row>`;
  });
  const columns = widths.map(
    (width, at) => `<col min="${at + 1}" max="${at + 1}" width="${Math.min(width, 60)}" customWidth="1"/>`,
  );
  const layout = columns.length > 0 ? `<cols>${columns.join('')}</cols>` : '';
  return `<worksheet xmlns="${MAIN}">${layout}<sheetData>${rows.join('')}</sheetData></worksheet>`;
}

function cell(values: Values, place: Place, styles: Styles): string {
  const computed = values.computed(place);
  // What our engine does not know is not handed to another one.
  const isText = computed?.formula !== undefined && !isUnderstood(computed);
  const value = isText ? values.entry(place) : values.value(place);
  const address = addressOf(place);
  if (typeof value === 'string' && value.length > CELL_LENGTH)
    throw new Error(`${address} has more than the 32,767 characters that an .xlsx cell holds. Shorten it.`);
  const isFormula = computed?.formula !== undefined && !isText;
  const open = `<c r="${address}" s="${styles.indexOf(value, place.row === 0, isFormula)}"`;
  if (typeof value === 'string' && !isFormula)
    return value && `${open} t="inlineStr"><is><t xml:space="preserve">${escapeText(value)}</t></is></c>`;

  const [type, stored] = typed(value);
  if (!isFormula) return `${open} t="${type}"><v>${stored}</v></c>`;
  const { array, formula = '' } = computed;
  const corner = array && addressOf({ row: place.row + array.height - 1, column: place.column + array.width - 1 });
  const shape = corner ? ` t="array" ref="${address}:${corner}"` : '';
  return `${open} t="${type}"><f${shape}>${escapeText(storedFormula(formula))}</f><v>${stored}</v></c>`;
}

function typed(value: Value): [type: string, stored: string] {
  if (typeof value === 'string') return ['str', escapeText(value)];
  if (typeof value === 'boolean') return ['b', value ? '1' : '0'];
  if ('value' in value) return ['n', String(value.value)];
  return ['e', ERRORS.includes(value.error) ? value.error : '#VALUE!'];
}

function storedFormula(formula: string): string {
  const withPrefix = (name: string, bracket: string) => {
    if (!bracket) return /^(?:[A-Z]{1,3}\d+|TRUE|FALSE)$/.test(name) ? name : `_xlpm.${name}`;
    if (name === 'FILTER' || name === 'SORT') return `_xlfn._xlws.${name}(`;
    return NEWER.has(name) || (name.includes('.') && !DOTTED_BUT_PLAIN.includes(name)) ? `_xlfn.${name}(` : `${name}(`;
  };
  return mapCode(formula.slice(1), (code) =>
    code
      .replace(/(?<![\w.$#:]|#N\/)([a-z_][\w.]*)(?![\w.$:!])(\(?)/gi, (_, name: string, bracket: string) =>
        withPrefix(name, bracket),
      )
      .replace(/(\$?[A-Z]+\$?\d+)#/g, '_xlfn.ANCHORARRAY($1)'),
  );
}

/** What XML cannot hold is written as `_xHHHH_`. */
function escapeText(text: string): string {
  return text
    .replace(
      /_(?=x[\da-f]{4}_)|[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/giu,
      (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    )
    .replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** The cell styles in use. */
class Styles {
  readonly #formats = new Map<string, number>();
  readonly #styles = new Map([['<xf numFmtId="0" fontId="0"></xf>', 0]]);

  indexOf(value: Value, isHeader: boolean, isFormula: boolean): number {
    const format = typeof value === 'object' && 'format' in value ? value.format : undefined;
    const text = typeof value === 'string' && !isFormula ? value : '';
    // Ids below 164 are built in.
    const id = format ? 164 + indexIn(this.#formats, format) : 0;
    // With this, text stays text when someone edits its cell.
    const guard = /^[=+\-@\d]/.test(text) ? ' quotePrefix="1"' : '';
    const wrap = text.includes('\n') ? '<alignment wrapText="1"/>' : '';
    return indexIn(this.#styles, `<xf numFmtId="${id}" fontId="${Number(isHeader)}"${guard}>${wrap}</xf>`);
  }

  toXml(): string {
    const formats = [...this.#formats].map(
      ([code, at]) => `<numFmt numFmtId="${164 + at}" formatCode="${escapeText(code)}"/>`,
    );
    const font = '<sz val="11"/><name val="Calibri"/></font>';
    const applied = '<xf fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1" ';
    return (
      `<styleSheet xmlns="${MAIN}">${formats.length > 0 ? `<numFmts>${formats.join('')}</numFmts>` : ''}` +
      `<fonts><font>${font}<font><b/>${font}</fonts>` +
      '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
      '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>' +
      `<cellXfs>${[...this.#styles.keys()].join('').replaceAll('<xf ', applied)}</cellXfs>` +
      '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    );
  }
}

function indexIn(known: Map<string, number>, key: string): number {
  const index = known.get(key) ?? known.size;
  known.set(key, index);
  return index;
}
