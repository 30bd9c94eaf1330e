import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium } from './programs.ts';

export const CHROMIUM = findChromium();

let browser;
afterAll(async () => (await browser)?.close());

/**
 * A blank page in the test file's one Chromium, which resolves no name. An uncaught error in the page fails the test.
 * `page.requested` lists every address that it asked for.
 */
export async function newPage(options = {}) {
  browser ??= chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const permissions = ['clipboard-read', 'clipboard-write'];
  const context = await (await browser).newContext({ viewport: { width: 1000, height: 700 }, permissions, ...options });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const errors = [];
  const requested = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  context.on('request', (request) => requested.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return Object.assign(page, { requested });
}

export async function openPage(url, options) {
  const page = await newPage(options);
  await page.goto(url);
  await composer(page).waitFor();
  return page;
}

export const composer = (page) => page.getByPlaceholder(/^Message #/);
export const button = (within, name) => within.getByRole('button', { name, exact: true });
/** The finished messages of one kind that are drawn. */
export const messages = (page, kind) => page.locator(`article[data-kind="${kind}"]:not([aria-busy="true"])`);
export const liveTurn = (page) => page.locator('article[aria-busy="true"]');
export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 25 });

export async function ask(page, text) {
  await composer(page).fill(text);
  await composer(page).press('Enter');
  await eventually(() => composer(page).inputValue()).toBe('');
}

/** The paths of the general channel's transcript files. */
export function transcriptFiles(folder) {
  const channel = join(folder, 'Vaultroom/Channels/general');
  const paths = readdirSync(channel, { recursive: true }).filter((path) => /^Chat[\\/].*\.md$/.test(path));
  return paths.sort().map((path) => join(channel, path));
}

export function transcript(folder) {
  return transcriptFiles(folder)
    .map((file) => readFileSync(file, 'utf8'))
    .join('');
}

/** A model's reply that stops after each chunk until `next` is called. */
export function steppedReply(...chunks) {
  const gates = chunks.slice(1).map(() => Promise.withResolvers());
  let opened = 0;
  async function* text() {
    for (const [place, chunk] of chunks.entries()) {
      yield chunk;
      await gates[place]?.promise;
    }
  }
  return { text: text(), next: () => gates[opened++].resolve() };
}
