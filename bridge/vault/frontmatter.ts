// The only module that may import gray-matter, which runs a note's `---js` block unless it is stopped.
import matter from 'gray-matter';
import { isMap, isNode, parseDocument, stringify, type Document } from 'yaml';

/** From a first line of `---` alone to the next such line. Blank lines above it are a slip that loses no property. */
const FRONTMATTER = /^(\s*---[\t ]*\r?\n)(|[^]*?\n)---[\t ]*(?:\r?\n|$)/;

export interface Note {
  /** Every scalar is text, or null when empty: `007` and `12:30` stay as typed. */
  properties: Record<string, unknown>;
  body: string;
  /** Why the frontmatter cannot be read. The properties are then empty. */
  fault?: string;
}

/** Splits a note without parsing its YAML. */
export function splitNote(text: string): { yaml?: string; body: string } {
  const [block, , yaml] = FRONTMATTER.exec(text) ?? [];
  return { yaml, body: text.slice(block?.length ?? 0) };
}

export function parseNote(text: string): Note {
  const { yaml, body } = splitNote(text);
  if (yaml === undefined) return { properties: {}, body };
  try {
    const engines = { yaml: readProperties, js: refuseScript, javascript: refuseScript };
    return { properties: matter(`---\n${plainSpaces(yaml)}---\n`, { engines }).data, body };
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    return { properties: {}, body, fault: error.message };
  }
}

/** A new note. Properties that are undefined are left out. */
export function formatNote(properties: Record<string, unknown>, body: string): string {
  return `---\n${formatYaml(properties)}---\n${body === '' ? '' : `\n${body.replace(/\n?$/, '\n')}`}`;
}

/** Sets one property to a line of text, a checkbox or a list. Every other byte of the note stays. */
export function setProperty(text: string, key: string, value: string | boolean | string[]): string {
  if (text.includes('\r') && !text.includes('\n'))
    return setProperty(text.replaceAll('\r', '\n'), key, value).replaceAll('\n', '\r');
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const line = formatYaml({ [key]: value })
    .trimEnd()
    .replaceAll('\n', lineEnd);
  const [, opening, yaml] = FRONTMATTER.exec(text) ?? [];
  if (opening === undefined || yaml === undefined) {
    return text.replace(/^\uFEFF?/, (bom) => bom + ['---', line, '---', ''].join(lineEnd));
  }
  const { contents } = parseYaml(`\n${yaml}`);
  if (isMap(contents) && contents.flow)
    throw new YamlFault('the properties are written in braces; put each on a line of its own');
  const pair = isMap(contents)
    ? contents.items.find((item) => String(item.key).toLowerCase() === key.toLowerCase())
    : undefined;
  const splice = (from: number, to: number, inserted: string) => text.slice(0, from) + inserted + text.slice(to);
  const yamlEnd = opening.length + yaml.length;
  if (!isNode(pair?.key) || !pair.key.range) return splice(yamlEnd, yamlEnd, line + lineEnd);
  const start = opening.length - 1 + pair.key.range[0];
  const end = opening.length - 1 + ((isNode(pair.value) && pair.value.range?.[1]) || pair.key.range[1]);
  const old = text.slice(start, end).trimEnd();
  return splice(start, start + old.length, text[start + old.length] === '#' ? `${line} ` : line);
}

/** Text copied from a web page has no-break spaces where YAML needs plain ones: in indents, and after a key or a dash. */
function plainSpaces(yaml: string): string {
  return yaml.replace(/^[ \u00a0]*(?:(?:[\w-]+:|-)[ \u00a0]+)?/gm, (start) => start.replaceAll('\u00a0', ' '));
}

class YamlFault extends Error {}

function refuseScript(): never {
  throw new YamlFault('frontmatter must be YAML');
}

function formatYaml(properties: Record<string, unknown>): string {
  // Quoting by YAML 1.1's rules keeps `no` and `12:30` text for every reader.
  return stringify(properties, { lineWidth: 0, version: '1.1', aliasDuplicateObjects: false });
}

/** `yaml` starts with the line end of the opening `---`, so that its line numbers are the note's. */
function parseYaml(yaml: string): Document.Parsed {
  const document = parseDocument(yaml, { schema: 'failsafe', customTags: ['null'], logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    const cause = error.message.replace(/ at line \d+[^]*/, '');
    throw new YamlFault(`line ${error.linePos?.[0].line ?? 1} is not valid YAML (${cause}); mend it`);
  }
  if (document.contents !== null && !isMap(document.contents)) {
    throw new YamlFault('the frontmatter is not a list of properties; write each as `name: value`');
  }
  return document;
}

function readProperties(yaml: string): object {
  // gray-matter cuts off the last line's LF, which would leave a CR in its value.
  const document = parseYaml(`${yaml}\n`);
  try {
    const properties: unknown = document.toJS();
    return typeof properties === 'object' && properties !== null ? properties : {};
  } catch {
    throw new YamlFault('a value that starts with * is read as a YAML alias; put it in quotes');
  }
}
