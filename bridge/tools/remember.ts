import * as z from 'zod';
import { checkLimit } from '../../core/limits.ts';
import { withoutMd } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import { linkTo } from '../../core/wikilink.ts';
import type { Memory } from '../memory/memory.ts';
import { defineTool, type Tool } from './tool.ts';

export function remember(memory: Memory): Tool {
  return defineTool({
    name: 'remember',
    title: 'Remember',
    description:
      'Saves a new note in your memory. Use it for what will matter in a later conversation: facts, preferences, decisions, and whatever you are asked to remember. One subject a note.',
    readOnly: false,
    input: z.object({
      title: z.string().trim().min(1).max(200),
      body: z.string().trim().min(1).describe('Markdown that makes sense on its own'),
      description: z.string().max(1000).optional().describe('One sentence'),
      tags: z.array(z.string().max(100)).max(50).optional(),
      type: z.string().max(100).optional().describe('Such as Fact, Preference or Decision'),
      resource: z.string().max(2000).optional().describe('The URI of the thing that it is about'),
    }),
    output: z.object({ path: z.string() }),
    activity: ({ title }) => `Remembering “${oneLine(title, 80)}”`,
    async run(note, { gate, turn }) {
      checkLimit('MESSAGE_BYTES', Buffer.byteLength(note.body), 'The body', 'Save it as several notes.');
      const { path, warning } = await memory.remember(
        gate,
        note,
        turn ? sourceOf(turn.message.path, `^${turn.message.id}`) : sourceOf(gate.channel.path),
      );
      turn?.wrote(path);
      return { text: `Saved as ${path}.${warning ? ` ${warning}.` : ''}`, structured: { path } };
    },
  });
}

function sourceOf(path: string, block?: string): { link: string; uri: string } {
  // Without a vault's name, which differs between devices, Obsidian opens it in the vault last used.
  return {
    link: linkTo(path, block),
    uri: `obsidian://open?file=${encodeURIComponent(withoutMd(path) + (block ? `#${block}` : ''))}`,
  };
}
