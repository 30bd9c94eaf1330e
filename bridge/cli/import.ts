import { resolve } from 'node:path';
import { TEXT, type Command } from './command.ts';
import { withSession } from './reach.ts';

export const importFile: Command = {
  usage: 'chat [--channel C] FILE | agents FILE',
  summary: 'Bring in a chat history or a list of agents',
  details: `  chat    JSON Lines of {at, from, text} become history, which nobody answers.
          A channel that does not exist is made. Lines imported before are not added twice.
  agents  a JSON array of {id, name, role, instructions, tags, access, harness, model,
          memoryDir, voice: {id, speed}} becomes agent notes.`,
  options: { channel: TEXT },
  takesWords: true,
  async run(call) {
    const [kind, given, ...rest] = call.words;
    if (given === undefined || rest.length > 0 || (kind !== 'chat' && kind !== 'agents'))
      throw new Error(`Usage: vaultroom import ${this.usage}`);
    const file = resolve(given);
    await withSession(call, { writes: kind === 'chat' }, async (session) => {
      if (kind === 'agents') {
        const result = await session.request('importAgents', { file });
        return call.print(
          result,
          result.agents.map(({ path, added }) => `${added ? 'Wrote' : 'Already there:'} ${path}`).join('\n'),
        );
      }
      const { ids, added } = await session.request('importChat', { channel: call.option('channel'), file });
      const known = ids.length > added ? ` ${ids.length - added} were already there.` : '';
      call.print({ ids }, `Imported ${added} ${added === 1 ? 'message' : 'messages'}.${known}`);
    });
  },
};
