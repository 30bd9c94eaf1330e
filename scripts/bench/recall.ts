// npm run bench -- recall [--chats DIR] [--languages DIR] [--meaning MODEL] [--queries 300] [--seed 1]
// Measures what the built product's search_room finds, through MCP. docs/benchmarks.md describes the two folders.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { hitsOutput } from '../../bridge/tools/hits.ts';
import { localModelEnv } from '../downloads.mjs';
import { makeQuotations, readNotes, seeded, writeNotes } from './corpus.ts';
import { printTable } from './measure.ts';
import { Product } from './product.ts';

const CHAT = '.chat.jsonl';
const questionSchema = z.object({ question: z.string(), evidence: z.array(z.number()) });
const importSchema = z.object({ ids: z.array(z.string()) });

const { values } = parseArgs({
  options: {
    chats: { type: 'string' },
    languages: { type: 'string' },
    meaning: { type: 'string' },
    queries: { type: 'string', default: '300' },
    seed: { type: 'string', default: '1' },
  },
});
const { chats, languages, meaning } = values;
if (chats === undefined && languages === undefined) throw new Error('Give --chats DIR, --languages DIR or both.');

if (chats !== undefined) {
  const names = readdirSync(chats).flatMap((file) => (file.endsWith(CHAT) ? file.slice(0, -CHAT.length) : []));
  await report(['Conversation', 'Questions', 'Recall@10'], names, (name, product) =>
    answerQuestions(resolve(chats, name), product),
  );
}
if (languages !== undefined) {
  await report(['Language', 'Queries', 'In the top five'], readdirSync(languages), (name, product) =>
    findQuotations(join(languages, name), product),
  );
}

/** Measures each case in a new vault, and prints the means of the marks. */
async function report(head: string[], names: string[], measure: (name: string, product: Product) => Promise<number[]>) {
  const results = new Map<string, number[]>();
  for (const name of names.sort()) {
    const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
    try {
      const product = new Product(scratch, meaning === undefined ? {} : localModelEnv());
      await product.run('init');
      results.set(name, await measure(name, product));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  results.set('All', [...results.values()].flat());
  const mean = (marks: number[]) => marks.reduce((sum, mark) => sum + mark, 0) / marks.length;
  process.stdout.write('\n');
  printTable([head, ...[...results].map(([name, marks]) => [name, String(marks.length), mean(marks)])]);
}

/** For each question, the share of its evidence that is among the first ten hits. */
async function answerQuestions(stem: string, product: Product): Promise<number[]> {
  const { ids } = importSchema.parse(JSON.parse(await product.run('import', 'chat', stem + CHAT, '--json')));
  const lines = readFileSync(`${stem}.questions.jsonl`, 'utf8').trim().split('\n');
  const questions = lines.map((line) => questionSchema.parse(JSON.parse(line)));
  const queries = questions.map(({ question }) => question);
  const answers = await searchAll(product, queries, 10);
  return questions.map(
    ({ evidence }, at) =>
      evidence.filter((line) => answers[at]?.some(({ id }) => id === ids[line])).length / evidence.length,
  );
}

/** For each quotation, 1 if its note is among the first five hits. */
async function findQuotations(folder: string, product: Product): Promise<number[]> {
  const notes = readNotes(folder);
  writeNotes(product.vault, notes);
  const quotations = makeQuotations(notes, Number(values.queries), seeded(Number(values.seed)));
  const queries = quotations.map(({ text }) => text);
  const answers = await searchAll(product, queries, 5);
  return quotations.map(({ path }, at) => Number(answers[at]?.some((hit) => hit.path === path)));
}

async function searchAll(product: Product, queries: string[], limit: number) {
  if (meaning !== undefined) await product.run('meaning', meaning, '--wait');
  const mcp = await product.mcp();
  try {
    const answers = [];
    for (const query of queries) answers.push(hitsOutput.parse(await mcp.call('search_room', { query, limit })).hits);
    return answers;
  } finally {
    await mcp.client.close();
  }
}
