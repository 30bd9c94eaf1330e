// npm run bench -- view [--messages 100000] [--starts 5] [--seed 1]
// The page in Chromium: how long a channel takes to open, and the longest task while a reply streams or history scrolls.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium, type Page } from 'playwright-core';
import * as z from 'zod';
import { locate, PROGRAMS } from '../programs.mjs';
import { makeNotes, makeQueries, seeded } from './corpus.ts';
import { percentile, printTable } from './measure.ts';
import { Product, SETTLE_MS } from './product.ts';

const OPENINGS = 15;
const REPLY_CHARACTERS = 40_000;
const SCROLL = { frames: 600, pixels: 300 };

const number = (value: number) => ({ type: 'string', default: String(value) }) as const;
const { values } = parseArgs({ options: { messages: number(100_000), starts: number(5), seed: number(1) } });
const size = Number(values.messages);
const random = seeded(Number(values.seed));
const phrases = makeQueries(makeNotes(100, random), size, random);
const phrase = () => phrases[Math.floor(random() * size)] ?? '';
const section = () =>
  `## ${phrase()}\n\n${phrase()}, **${phrase()}** and [[${phrase()}]].\n\n- ${phrase()}\n- \`${phrase()}\`\n\n` +
  `| A | B |\n| - | - |\n| ${phrase()} | 1 |\n\n\`\`\`js\nconst text = '${phrase()}';\n\`\`\`\n\n`;
/** One message in ten is a page of Markdown. Every channel ends with the same ones. */
const texts = phrases.map((text, place) => (place % 10 === 5 ? section() + section() : text));
const channels = [
  { name: 'small', label: '100 messages', count: 100, days: 1 },
  { name: 'years', label: `${size.toLocaleString('en')} over two years`, count: size, days: 730 },
  { name: 'day', label: `${size.toLocaleString('en')} on one day`, count: size, days: 0.25 },
].map((channel) => ({ ...channel, first: new Array<number>(), later: new Array<number>() }));

const model = createServer((request, response) => {
  if (request.method === 'GET') return void response.end(JSON.stringify({ data: [{ id: 'stream' }] }));
  const send = (content: string, reason: string | null) =>
    response.write(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason: reason }] })}\n\n`,
    );
  let reply = '';
  while (reply.length < REPLY_CHARACTERS) reply += section();
  request.resume();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  void (async () => {
    for (let at = 0; at < reply.length; at += 40) await sleep(send(reply.slice(at, at + 40), null) ? 10 : 100);
    send('', 'stop');
    response.end('data: [DONE]\n\n');
  })();
});
await once(model.listen(0, '127.0.0.1'), 'listening');
const { port } = z.object({ port: z.number() }).parse(model.address());
const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
const env = { VAULTROOM_MODEL: 'local/stream', VAULTROOM_BASE_URL: `http://127.0.0.1:${port}/v1` };
const product = new Product(scratch, env);
const browser = await chromium.launch({
  executablePath: locate(PROGRAMS.chromium),
  args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});

try {
  await product.run('init');
  await importChannel({ name: 'warm', count: 100, days: 1 });
  for (const channel of channels) await importChannel(channel);
  for (let start = 0; start < Number(values.starts); start++) {
    await withPage(async (page) => {
      // Each start has another order.
      const cut = start % channels.length;
      for (const { name, first } of [...channels.slice(cut), ...channels.slice(0, cut)])
        first.push(await open(page, name));
    });
  }
  await withPage(async (page) => {
    for (let round = 0; round < OPENINGS; round++)
      for (const { name, later } of channels) later.push(await open(page, name));
    const median = (times: number[] = []) => percentile(times, 0.5);
    const cells = (times: number[], base?: number[]) => [median(times), median(times) / median(base)];
    printTable([
      ['Channel', 'Opens in, ms', 'Ratio', 'First time after the bridge starts, ms', 'Ratio'],
      ...channels.map(({ label, first, later }) => [
        label,
        ...cells(later, channels[0]?.later),
        ...cells(first, channels[0]?.first),
      ]),
    ]);
    await open(page, 'years');
    printTable([
      ['While', 'Longest task, ms', 'Most processor time in one task, ms'],
      ['History scrolls', ...(await longestTask(page, scroll))],
      ['A long reply streams', ...(await longestTask(page, stream))],
    ]);
  });
} finally {
  await browser.close();
  model.close().closeAllConnections();
  rmSync(scratch, { recursive: true, force: true });
}

async function importChannel({ name, count, days }: { name: string; count: number; days: number }): Promise<void> {
  const end = new Date(2025, 0, 1, 18).getTime();
  const lines = [...texts.slice(1 - count), `The end of ${name}.`].map((text, place) =>
    JSON.stringify({ at: new Date(end - (1 - place / count) * days * 86_400_000), from: 'Guest', text }),
  );
  writeFileSync(join(scratch, 'chat.jsonl'), lines.join('\n'));
  await product.run('import', 'chat', '--channel', name, join(scratch, 'chat.jsonl'));
}

/** A new bridge that has finished indexing, and a new page that has drawn one other channel. */
async function withPage(use: (page: Page) => Promise<void>): Promise<void> {
  const bridge = await product.serve();
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  try {
    await bridge.session.request('callTool', { name: 'search_room', args: { query: 'end' } });
    await page.goto(bridge.url);
    await open(page, 'warm');
    await sleep(SETTLE_MS);
    await use(page);
  } finally {
    await page.close();
    await bridge.close();
  }
}

/** The milliseconds from the click on a channel until its last message is laid out. */
async function open(page: Page, name: string): Promise<number> {
  await sleep(100);
  return page
    .getByRole('navigation')
    .getByText(name, { exact: true })
    .evaluate((link: HTMLElement, wanted) => {
      const start = performance.now();
      return new Promise<number>((resolve) => {
        const observer = new MutationObserver(() => {
          const log = document.querySelector<HTMLElement>('[role="log"]');
          if (!log?.textContent.includes(wanted) || log.offsetHeight === 0) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(document.body, { childList: true, subtree: true });
        link.click();
      });
    }, `The end of ${name}.`);
}

async function scroll(page: Page): Promise<void> {
  await page.getByRole('log').evaluate(async (log, { frames, pixels }) => {
    for (let frame = 0; frame < frames; frame++) {
      log.scrollTop -= pixels;
      await new Promise(requestAnimationFrame);
    }
  }, SCROLL);
}

async function stream(page: Page): Promise<void> {
  await page.locator('textarea').fill('Write at length.');
  await page.keyboard.press('Enter');
  for (const isBusy of [true, false]) {
    const isSo = (wanted: boolean) => (document.querySelector('article[aria-busy="true"]') !== null) === wanted;
    await page.waitForFunction(isSo, isBusy, { polling: 200, timeout: 300_000 });
  }
}

/** Of the page's main thread, from Chromium's trace: by the clock, and by the processor, which a busy machine changes less. */
async function longestTask(page: Page, work: (page: Page) => Promise<void>): Promise<number[]> {
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await work(page);
  const event = z.object({
    name: z.string(),
    tid: z.number().optional(),
    dur: z.number().default(0),
    tdur: z.number().default(0),
    args: z.object({ name: z.unknown().optional() }).optional(),
  });
  const { traceEvents } = z
    .object({ traceEvents: z.array(event) })
    .parse(JSON.parse(String(await browser.stopTracing())));
  const mains = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid));
  const tasks = traceEvents.filter(({ name, tid }) => name === 'RunTask' && mains.has(tid));
  return [tasks.map(({ dur }) => dur), tasks.map(({ tdur }) => tdur)].map((times) => percentile(times, 1) / 1000);
}
