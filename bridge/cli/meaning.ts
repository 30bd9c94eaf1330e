import { isAbsolute, resolve } from 'node:path';
import { describeMeaning } from '../search/meaning/describe.ts';
import { FLAG, TEXT, type Command } from './command.ts';
import { showProgress } from './progress.ts';
import { withSession } from './reach.ts';
import { readSecret } from './terminal.ts';

export const meaning: Command = {
  usage: '[MODEL [--base-url URL] [--key] | off] [--wait]',
  summary: 'Turn search by meaning on or off on this device, or show its state',
  details: `MODEL is one of:
  Xenova/all-MiniLM-L6-v2        a model on the Hugging Face hub, run on this machine
  ./folder                       such a model's folder
  ID --base-url URL              a model on an OpenAI-compatible server
  local/ID                       the same, on the server of provider local
  openai/text-embedding-3-small  OpenAI, with its key

A server is sent all the text that agents may read.

  --key   ask for the server's key, or read it from stdin
  --wait  return when everything is embedded`,
  options: { wait: FLAG, key: FLAG, 'base-url': TEXT },
  takesWords: true,
  async run(call) {
    const [name, ...rest] = call.words;
    const [baseUrl, wait] = [call.option('base-url'), call.flag('wait')];
    if (rest.length > 0)
      throw new Error('Give one model. --key takes no value: it asks for the key, or reads it from stdin.');
    const isOff = name?.toLowerCase() === 'off';
    if ((name === undefined || isOff) && (baseUrl !== undefined || call.flag('key')))
      throw new Error('Name the model that the address or key is for.');
    if (baseUrl?.trim() === '') throw new Error('--base-url is empty. Give the address of the server.');
    const key = call.flag('key') ? await readSecret('Key: ') : undefined;
    if (key === '') throw new Error('No key was given. Type it when asked, or pipe it in.');
    const isFolder = name !== undefined && baseUrl === undefined && (isAbsolute(name) || name.startsWith('.'));
    const model = isOff ? undefined : isFolder ? resolve(name) : name;

    await withSession(call, {}, async (session, here) => {
      const endProgress = showProgress(session);
      try {
        if (name !== undefined) await session.request('setMeaning', { model, baseUrl, key });
        const state = await session.request('meaning', { wait });
        if (wait && state.problem) throw new Error(state.problem);
        const isLeft = here && !state.problem && state.done < state.total;
        const next = isLeft ? '\nThe bridge embeds the rest when it runs. To do that now, add --wait.' : '';
        endProgress();
        call.print(state, `Search by meaning: ${describeMeaning(state)}${next}`);
      } finally {
        endProgress();
      }
    });
  },
};
