// Templates, with the variables of Obsidian's Templates plugin. Nothing in one is executed.
import type { Moment, unitOfTime } from 'moment';
import { fold, isNote, isWithin, tidyPath, withoutMd } from '../../../core/paths.ts';
import { oneLine } from '../../../core/text.ts';
import { parseWikilink } from '../../../core/wikilink.ts';
import type { Gate } from '../../access/gate.ts';
import type { Catalog } from '../../vault/catalog.ts';
import { parseNote, removeProperty, splitNote } from '../../vault/frontmatter.ts';
import type { Vault } from '../../vault/vault.ts';
import { formatDate, loadMoment, machineLanguage } from './dates.ts';
import { appendTo, insertLines } from './edits.ts';
import { startOfBody, startOfLine } from './lines.ts';
import { templateSettings } from './obsidian-settings.ts';

export interface TemplateRequest {
  /** A path, a wikilink, or a name in the vault's templates folder. */
  template: string;
  title: string;
  /** The kind of file wanted. The default is `.md`. */
  extension?: string;
  /** Makes a variable's value safe where it lands, such as in a JSON string or a CSV field. */
  escape?: (value: string) => string;
  /** For a daily note: its day, and the format of its name. The default is now. */
  day?: { date: Moment; format: string };
}

/** With the offsets and neighbouring days that Periodic Notes adds: `{{date+1d:dddd}}`, `{{yesterday}}`. */
const VARIABLE =
  /\{\{\s*(?:(title|yesterday|tomorrow)|(date|time)\s*(?:([+-]\d{1,5})([yqmwdhs]))?\s*(?::([^{}\r\n]{1,200}))?)\s*\}\}/gi;
const UNITS: unitOfTime.DurationConstructor[] = ['M', 'm', 'y', 'Q', 'w', 'd', 'h', 's'];
const TEMPLATES_NAMED = 30;

/**
 * The text of a template that the agent may read, with its variables filled in. Throws when there is none. For any kind:
 * `await fillTemplate({ vault, catalog }, context.gate, { template, title, extension: '.canvas', escape })`.
 */
export async function fillTemplate(
  { vault, catalog }: { vault: Vault; catalog: Catalog },
  gate: Gate,
  { template, title, extension = '.md', escape = (value) => value, day }: TemplateRequest,
): Promise<string> {
  const { folder, dateFormat, timeFormat } = templateSettings(vault);
  const path = await findTemplate(vault, catalog, gate, { template, extension, folder, isPath: day !== undefined });
  const text = vault.readTextFile(path);
  if (!text.includes('{{')) return text;
  const date = day?.date ?? (await loadMoment())().locale(machineLanguage());

  const valueOf = (name: string, offset?: string, unit = 'd', format?: string) => {
    if (name === 'title') return oneLine(title);
    if (name === 'yesterday' || name === 'tomorrow')
      return formatDate(date.clone().add(name === 'tomorrow' ? 1 : -1, 'd'), day?.format ?? dateFormat);
    const step = UNITS.find((known) => known === unit) ?? UNITS.find((known) => fold(known) === fold(unit));
    const shown = format?.trim() || (name === 'time' ? timeFormat : dateFormat);
    return formatDate(date.clone().add(Number(offset ?? 0), step), shown);
  };
  const fill = (part: string, safe = escape) =>
    part.replace(VARIABLE, (_, word?: string, clock?: string, offset?: string, unit?: string, format?: string) =>
      safe(valueOf(fold(word ?? clock ?? ''), offset, unit, format)),
    );
  const body = isNote(path) ? startOfBody(text) : 0;
  return text.slice(0, body).replace(/.*\{\{.*/g, (line) => fillProperty(line, fill)) + fill(text.slice(body));
}

/** A template with the agent's content after it. Where both have a property, the content's is kept. */
export function withContent(template: string, content: string): string {
  const { yaml } = splitNote(content);
  if (yaml === undefined) return content.trim() === '' ? template : appendTo(template, content);
  if (splitNote(template).yaml === undefined)
    return withContent(content.slice(0, startOfBody(content)) + template, splitNote(content).body);
  const rest = Object.keys(parseNote(content).properties).reduce(removeProperty, template);
  const closing = startOfLine(rest, rest.slice(0, startOfBody(rest)).trimEnd().length);
  const merged = yaml.trim() === '' ? rest : insertLines(rest, closing, yaml.trimEnd());
  const { body } = splitNote(content);
  return body.trim() === '' ? merged : appendTo(merged, body);
}

/** A value such as `Q3: "plan"` is quoted, so that it stays one text. */
function fillProperty(line: string, fill: (part: string, safe: (value: string) => string) => string): string {
  const [, start = '', value = ''] = /^(\s*(?:- +|[^:{]+: +)?)(.*)$/.exec(line) ?? [];
  if (value.startsWith('"') || value.startsWith('["')) return fill(line, (text) => JSON.stringify(text).slice(1, -1));
  if (value.startsWith("'") || value.startsWith("['")) return fill(line, (text) => text.replaceAll("'", "''"));
  const isPlain = (text: string) => !/^[^\p{L}\p{N}]|:(\s|$)|\s#/u.test(text);
  if (/^\[(?!\[)/.test(value))
    return fill(line, (text) => (isPlain(text) && !/[,[\]{}]/.test(text) ? text : JSON.stringify(text)));
  let isSafe = true;
  const filled = fill(value, (text) => ((isSafe &&= isPlain(text)), text));
  return start + (isSafe || start.trim() === '' ? filled : JSON.stringify(filled));
}

interface Wanted {
  template: string;
  extension: string;
  folder?: string;
  /** Whether a path from the vault comes before a name in the templates folder. */
  isPath: boolean;
}

async function findTemplate(vault: Vault, catalog: Catalog, gate: Gate, wanted: Wanted): Promise<string> {
  const { template, extension, folder, isPath } = wanted;
  const inside = /^\[\[(.*)\]\]$/.exec(template.trim())?.[1];
  const typed = tidyPath(inside === undefined ? template : parseWikilink(inside).target);
  const name = fold(typed).endsWith(extension) ? typed : typed + extension;
  const places = folder === undefined ? [name] : [`${folder}/${name}`, name];
  const isUsable = (path: string) => gate.mayList(path) && fold(path).endsWith(extension);
  const direct = (isPath ? places.toReversed() : places)
    .map((path) => gate.toList(path))
    .find((path) => isUsable(path) && vault.stat(path)?.isFile());
  if (direct !== undefined) return direct;

  await catalog.ready();
  const isTemplate = (path: string) => folder !== undefined && isWithin(fold(path), fold(folder));
  const named = catalog.resolve(name).filter(isUsable);
  const [path, ...others] = named.some(isTemplate) ? named.filter(isTemplate) : named;
  if (path !== undefined && others.length === 0) return gate.toRead(path);
  if (path !== undefined) throw new Error(`Several templates are called ${typed}: ${named.join('; ')}. Give a path.`);
  const known = [...catalog.files.keys()].filter((other) => isTemplate(other) && isUsable(other));
  const names = known.sort().slice(0, TEMPLATES_NAMED).map(withoutMd).join('; ');
  throw new Error(
    `There is no ${extension} template ${typed} that ${gate.agent.name} may read.${names && ` There are: ${names}.`}`,
  );
}
