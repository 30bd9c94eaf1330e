// `Chat/Summary <device>.md`: the running summary, and which messages it stands for.
import { defuse, restore } from '../../../core/inert.ts';
import { messageId } from '../../../core/message.ts';
import * as property from '../../../core/properties.ts';
import { formatNote, parseNote } from '../../vault/frontmatter.ts';
import type { Span } from './coverage.ts';

export interface Summary extends Span {
  /** Of the messages in its span. */
  hash: string;
  text: string;
}

const fields = property.properties({ from: messageId, through: messageId, hash: property.text });

export function summaryPath(chat: string, device: string): string {
  return `${chat}/Summary ${device}.md`;
}

export function parseSummary(stored: string): Summary | undefined {
  const { properties, body } = parseNote(stored.replaceAll('\r\n', '\n'));
  const given = fields.safeParse(properties).data;
  return given && { ...given, text: restore(body).trim() };
}

export function formatSummary({ from, through, hash, text }: Summary): string {
  return formatNote({ from, through, hash }, defuse(text));
}
