import { LIMITS } from '../../core/limits.ts';
import type { Message } from '../../core/message.ts';
import { head, oneLine } from '../../core/text.ts';
import type { Gate } from '../access/gate.ts';
import type { Memory } from '../memory/memory.ts';
import { scopeOf } from '../search/gate-scope.ts';
import { TURN_PATIENCE_MS, type VaultSearch } from '../search/vault-search.ts';
import { linkToMemory } from '../tools/material.ts';
import { PROMPT_MEMORIES } from './prompt.ts';

const PASSAGES = 5;
const EXCERPT_LENGTH = 220;

/** The reply of an agent that has no model: what a search for the message finds, and how to get real answers. */
export async function answerWithoutModel(
  search: VaultSearch,
  memory: Memory,
  gate: Gate,
  { id, text }: Message,
): Promise<string> {
  const query = head(text, LIMITS.QUERY_CHARACTERS);
  const options = { limit: PASSAGES * 2, scope: scopeOf(gate), except: id, plain: true, patienceMs: TURN_PATIENCE_MS };
  const { hits, unindexed } = await search.search(query, options);
  // A question asked before matches itself best, and answers nothing.
  const passages = hits.filter((hit) => hit.id === undefined || oneLine(hit.text) !== oneLine(text)).slice(0, PASSAGES);
  const memories = await memory.recall(gate, query, PROMPT_MEMORIES);
  const section = (title: string, lines: string[]) => (lines.length > 0 ? [`**${title}**`, lines.join('\n')] : []);
  const found = [
    ...section(
      'From the vault',
      passages.map((hit) => `- ${hit.link}: ${excerpt(hit.text)}`),
    ),
    ...section(
      'From memory',
      memories.map((hit) => `- ${linkToMemory(hit.path) ?? excerpt(hit.path)}: ${excerpt(hit.passage)}`),
    ),
  ];
  return [
    `No model is set up yet, so I can only search. ${found.length > 0 ? 'These passages match best.' : 'Nothing in the vault or in my memory matches.'}`,
    ...found,
    ...(unindexed > 0 ? ['The vault is still being indexed, so something may be missing. Ask again in a moment.'] : []),
    'To get answers, choose **Add a model** in the chat view, or run `vaultroom model PROVIDER/MODEL --key`.',
  ].join('\n\n');
}

/** A passage as plain words: its own links and marks would mislead on one line, and in another note. */
function excerpt(passage: string): string {
  const words = head(passage, EXCERPT_LENGTH * 10)
    .replace(/%%[^]*?%%|<!--[^]*?-->| \^[\w-]+$|<[^<>\n]*>|^[\t >]*(?:#+ |[-*+] (?:\[.\] )?|```.*)/gm, ' ')
    .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|!?\[([^[\]]*)\]\([^()]*\)/g, '$1$2')
    .replace(/[*`[\]]|~~|==/g, '');
  return oneLine(words, EXCERPT_LENGTH);
}
