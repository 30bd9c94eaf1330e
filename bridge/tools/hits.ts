// What the two searching tools have in common.
import * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { offset } from './tool.ts';

export function searchInput(defaultLimit: number) {
  return z.object({
    query: z
      .string()
      .trim()
      .min(1, 'is empty; give the words to look for')
      .max(LIMITS.QUERY_CHARACTERS, `is past the limit QUERY_CHARACTERS (${LIMITS.QUERY_CHARACTERS}); use fewer words`),
    limit: z.int().min(1).max(LIMITS.HITS, `is past the limit HITS (${LIMITS.HITS})`).default(defaultLimit),
    offset,
  });
}

export const hitsOutput = z.object({
  hits: z.array(
    z.object({
      path: z.string(),
      id: z.string().optional().describe("A chat hit's message id"),
      text: z.string(),
      score: z.number(),
      link: z.string().optional().describe('A wikilink that opens the hit in Obsidian'),
      title: z.string().optional(),
      thread: z.string().optional().describe("A chat hit's thread, as <channel>/<thread id>; title is its title"),
      heading: z.string().optional(),
      block: z.string().optional(),
      page: z.number().optional(),
      sheet: z.string().optional(),
      from: z.string().optional(),
      at: z.string().optional(),
    }),
  ),
  unindexed: z.number().optional().describe('How many files were still to be indexed'),
});
