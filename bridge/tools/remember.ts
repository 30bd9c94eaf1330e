import * as z from 'zod';
import { checkLimit } from '../../core/limits.ts';
import { withoutMd } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import { linkTo } from '../../core/wikilink.ts';
import type { Memory } from '../memory/memory.ts';
import type { Decide } from '../models/decision.ts';
import type { Changes } from '../objects/changes.ts';
import { showMemory } from './material.ts';
import { willMatter } from './memory-check.ts';
import { defineTool, type Tool } from './tool.ts';

export function remember(memory: Memory, decide: Decide, changes: Changes): Tool {
  return defineTool({
    name: 'remember',
    title: 'Remember',
    description: 'Saves a note in your memory: a lasting fact, preference or decision. One subject a note.',
    readOnly: false,
    input: z.object({
      title: z.string().trim().min(1).max(200),
      body: z.string().trim().min(1).describe('Markdown that makes sense on its own'),
      description: z.string().max(1000).optional().describe('One sentence'),
      tags: z.array(z.string().max(100)).max(50).optional(),
      type: z.string().max(100).optional(),
      resource: z.string().max(2000).optional().describe('A URI'),
      supersedes: z
        .union([z.string(), z.array(z.string()).max(50)])
        .optional()
        .describe('Paths of the memories that it corrects'),
    }),
    output: z.object({
      path: z.string(),
      similar: z.array(z.string()).optional().describe('Near-duplicates among the other memories'),
    }),
    activity: ({ title }) => `Remembering “${oneLine(title, 80)}”`,
    async run(note, context) {
      const { gate, turn } = context;
      checkLimit('MESSAGE_BYTES', Buffer.byteLength(note.body), 'The body', 'Save it as several notes.');
      const supersedes = [note.supersedes ?? []]
        .flat()
        .map((given) => given.trim())
        .filter((given) => given !== '');
      // A correction is always kept: without it, what is wrong would stay in recall.
      if (supersedes.length === 0 && !(await willMatter(decide, note, turn?.message)))
        throw new Error(
          'Declined, and not saved: this does not look as if it will matter in a later conversation. Go on without it.',
        );
      const source = turn ? sourceOf(turn.message.path, `^${turn.message.id}`) : sourceOf(gate.channel.path);
      const { path, similar, superseded, warning } = await memory.remember(gate, { ...note, supersedes }, source);
      changes.noteCreation(context, path);
      const text = [
        `Saved as ${path}.`,
        superseded.length > 0 && `It replaces ${superseded.join(' and ')} in recall.`,
        warning && `${warning}.`,
        similar.length > 0 &&
          `It is a near-duplicate of what follows. If they disagree, remember what is true once more, with supersedes naming both.\n${similar.map(showMemory).join('\n')}`,
      ];
      return {
        text: text.filter((part) => part).join(' '),
        structured: { path, similar: similar.length > 0 ? similar.map((other) => other.path) : undefined },
      };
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
