import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import type { AuthEvent, AuthPrompt } from '@earendil-works/pi-ai';
import { messageOf } from '../../core/errors.ts';
import type { Models } from '../models/models.ts';

/** Signs in to a provider in the terminal. It talks on stderr, which leaves stdout to the command's result. */
export async function login(models: Models, provider: string): Promise<void> {
  let hidden = false;
  const echo = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!hidden) process.stderr.write(chunk);
      done();
    },
  });
  const terminal = createInterface({
    input: process.stdin,
    output: echo,
    terminal: process.stdin.isTTY,
    historySize: 0,
  });
  const cancel = new AbortController();
  terminal.on('SIGINT', () => cancel.abort(new Error('The login was cancelled.')));
  const lines = terminal[Symbol.asyncIterator]();
  let nextLine: Promise<IteratorResult<string>> | undefined;

  async function ask(prompt: AuthPrompt): Promise<string> {
    terminal.setPrompt(question(prompt));
    terminal.prompt();
    hidden = prompt.type === 'secret';
    // A prompt is withdrawn when the browser answers first. The line that it waited for goes to the next one.
    const withdrawn = new Promise<never>((_, reject) =>
      prompt.signal?.addEventListener('abort', () => reject(new Error('The question was withdrawn.'))),
    );
    const line = await Promise.race([(nextLine ??= lines.next()), withdrawn]);
    nextLine = undefined;
    if (hidden || !terminal.terminal) process.stderr.write('\n');
    hidden = false;
    if (line.done && prompt.type === 'manual_code' && prompt.signal) return withdrawn;
    if (line.done) throw new Error('The input ended before the login did. Run the command in a terminal.');
    const answer = line.value.trim();
    if (prompt.type === 'secret' && !answer) return ask(prompt);
    if (prompt.type !== 'select') return answer;
    const chosen = answer ? prompt.options[Number(answer) - 1]?.id : prompt.default;
    return chosen ?? ask(prompt);
  }

  try {
    const notify = (event: AuthEvent) => void process.stderr.write(`${describe(event)}\n`);
    await models.login(provider, { signal: cancel.signal, prompt: ask, notify });
  } catch (error) {
    if (!messageOf(error).includes('fetch failed')) throw error;
    throw new Error(`${provider} cannot be reached. Check the network, then run the command again.`, { cause: error });
  } finally {
    terminal.close();
  }
}

function question(prompt: AuthPrompt): string {
  const message = prompt.message.replace(/:\s*$/, '');
  if (prompt.type !== 'select') return `${message}: `;
  return [message, ...prompt.options.map(({ label }, index) => `  ${index + 1}. ${label}`), 'Number: '].join('\n');
}

function describe(event: AuthEvent): string {
  switch (event.type) {
    case 'auth_url':
      return `Open this address in a browser, and sign in:\n${event.url}`;
    case 'device_code':
      return `Open ${event.verificationUri} in a browser, and enter the code ${event.userCode}`;
    case 'info':
      return [event.message, ...(event.links ?? []).map(({ url }) => url)].join('\n');
    case 'progress':
      return event.message;
  }
}
