// What the tools that change files have in common.
import * as z from 'zod';
import type { ToolResult } from '../../core/protocol.ts';
import { linkTo } from '../../core/wikilink.ts';
import type { Outcome } from '../objects/changes.ts';

export const suggest = z.boolean().optional();

export const outcomeSchema = z.object({
  path: z.string(),
  outcome: z.enum(['applied', 'suggested', 'mixed']),
  change: z.string().optional().describe('An id for `vaultroom undo`'),
  suggestion: z.string().optional().describe('An id for `vaultroom suggestions`'),
  why: z.string().optional(),
});

export function showOutcome(result: Outcome, extra = ''): ToolResult {
  const { path, outcome, change, why } = result;
  const link = linkTo(path);
  const told = {
    applied: change ? `Written to ${link}.` : `${link} was like that already.`,
    suggested: `Suggested for ${link}. Nothing has changed until the person accepts it. ${why}`,
    mixed: `Part was written to ${link}. The rest is a suggestion, and waits for the person. ${why}`,
  };
  return { text: [told[outcome], extra].filter((part) => part !== '').join('\n'), structured: { ...result } };
}
