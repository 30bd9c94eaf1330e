// The notes that a person's message links, or has as its open note, for the prompt.
import { outsideCode } from '../../core/code-spans.ts';
import { splitContext } from '../../core/context.ts';
import { messageOf } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import { isNote } from '../../core/paths.ts';
import { head } from '../../core/text.ts';
import { linkTo, parseNoteUrl, parseWikilink, type Wikilink } from '../../core/wikilink.ts';
import type { Gate } from '../access/gate.ts';
import { LINK } from '../notes/links.ts';
import { findReadable } from '../tools/find-file.ts';
import { tagged } from '../tools/material.ts';
import type { Catalog } from '../vault/catalog.ts';
import { isImage } from '../vault/image-file.ts';
import type { Vault } from '../vault/vault.ts';

const NOTES = 5;
/** The characters that they share. */
const ROOM = 24_000;
/** An open note holds for so many messages, so that the composer need not repeat it. */
export const CONTEXT_MESSAGES = 12;

/** `earlier` is the last message before this one that had an open note. */
export async function linkedNotes(
  message: Message,
  earlier: Message | undefined,
  gate: Gate,
  { vault, catalog }: { vault: Vault; catalog: Catalog },
): Promise<{ notes: string[]; remarks: string[] }> {
  if (message.kind !== 'person') return { notes: [], remarks: [] };
  const { own, link = splitContext(earlier?.text ?? '').link ?? '' } = splitContext(message.text);
  const links = [...linksIn(link), ...linksIn(outsideCode(own))].filter(({ target }) => target && !isImage(target));
  const wanted = [...new Map(links.map((one) => [one.target, one])).values()];

  const found = new Map<string, { text?: string; anchor?: string }>();
  const remarks = [];
  for (const { target, anchor } of wanted.slice(0, NOTES)) {
    try {
      const path = await findReadable(target, gate, vault, catalog);
      found.set(path, { anchor, text: isNote(path) ? vault.readTextFile(path) : undefined });
    } catch (error) {
      remarks.push(`You are not shown the linked ${target}: ${messageOf(error)}`);
    }
  }
  if (found.size > 0) remarks.push(`read_live_file has all of each linked file: ${[...found.keys()].join('; ')}`);

  const texts = [...found].flatMap(([path, { text, anchor }]) => (text === undefined ? [] : { path, text, anchor }));
  let room = ROOM;
  // What a short note leaves goes to the others.
  const notes = texts
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ path, text, anchor }, place) => {
      const shown = within(text, Math.floor(room / (texts.length - place)), anchor);
      room -= shown.length;
      return tagged('note', { path, link: linkTo(path) }, shown);
    });
  return { notes, remarks };
}

export function linksIn(prose: string): Wikilink[] {
  return [...prose.matchAll(LINK)].flatMap(([, inside, bracketed, bare]) =>
    inside === undefined ? (parseNoteUrl(bracketed ?? bare ?? '') ?? []) : parseWikilink(inside),
  );
}

/** A note that is too long is shown from the linked heading on. */
function within(text: string, length: number, heading?: string): string {
  if (text.length <= length) return text;
  const start = heading === undefined ? 0 : text.lastIndexOf('\n', text.indexOf(`# ${heading}`)) + 1;
  return `${head(text.slice(start), length)}\n[Cut: this is a part of ${text.length} characters.]`;
}
