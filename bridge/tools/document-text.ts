import { fold } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import type { Part } from '../documents/documents.ts';

/** The one page or sheet that is wanted. A document that has no such parts is shown whole. */
export interface Place {
  page?: number;
  sheet?: string;
}

/** A document as one text, with a line before each page or sheet. */
export function showDocument(path: string, parts: Part[], { page, sheet }: Place): string {
  const sheets = parts.flatMap((part) => part.sheet ?? []);
  const names = sheets.map((name) => JSON.stringify(name)).join(', ');
  const show = (part: Part) => {
    if (part.page)
      return `[Page ${part.page} of ${parts.length}]\n${part.text || '[No text. It is blank, or a scan.]'}`;
    return part.sheet === undefined ? part.text : `[Sheet ${JSON.stringify(part.sheet)}]\n${part.text || '[Empty.]'}`;
  };

  if (page && parts[0]?.page) {
    const wanted = parts[page - 1];
    if (!wanted) throw new Error(`page: ${path} ends at page ${parts.length}.`);
    return show(wanted);
  }
  if (sheet !== undefined && sheets.length > 0) {
    const wanted =
      parts[sheets.indexOf(sheet)] ?? parts.find((part) => fold(part.sheet ?? '').trim() === fold(sheet).trim());
    if (!wanted) throw new Error(`sheet: ${path} has no sheet "${oneLine(sheet, 80)}". It has ${names}.`);
    return show(wanted);
  }
  // The first sheet may fill many results, and would hide that there are others.
  return [...(sheets.length > 1 ? [`[Sheets: ${names}]`] : []), ...parts.map(show)].join('\n\n');
}
