import { isAbsolute, resolve } from 'node:path';
import type { Command } from './command.ts';
import { placeOf, withSession } from './reach.ts';

export const exportSheet: Command = {
  usage: 'PATH',
  summary: 'Save a sheet as .xlsx, beside it',
  details:
    'PATH is a note with a table, a .csv or a .tsv: from the current folder, from the top of the vault, or by name.',
  takesWords: true,
  async run(call) {
    const [given, ...rest] = call.words;
    if (given === undefined || rest.length > 0) throw new Error(`Usage: vaultroom export ${this.usage}`);
    const { vault } = placeOf(call);
    const fromHere = vault.realPath(resolve(given));
    const path = !isAbsolute(fromHere) && vault.stat(fromHere) ? fromHere : given;
    await withSession(call, {}, async (session) => {
      const result = await session.request('exportSheet', { path });
      call.print(result, `Wrote ${result.path}`);
    });
  },
};
