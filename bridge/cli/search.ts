import { oneLine } from '../../core/text.ts';
import { hitsOutput } from '../tools/hits.ts';
import { TEXT, type Command } from './command.ts';
import { showProgress } from './progress.ts';
import { withSession } from './reach.ts';

export const search: Command = {
  usage: '[--channel C] [--limit N] QUERY',
  summary: "Show what an agent's search finds",
  options: { channel: TEXT, limit: TEXT },
  takesWords: true,
  async run(call) {
    const limit = call.option('limit');
    if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) throw new Error('--limit must be a whole number from 1.');
    const args = { query: call.words.join(' '), limit: limit && Number(limit) };
    await withSession(call, {}, async (session) => {
      const endProgress = showProgress(session);
      const result = await session
        .request('callTool', { channel: call.option('channel'), name: 'search_room', args })
        .finally(endProgress);
      if (result.isError) throw new Error(result.text);
      const { hits } = hitsOutput.parse(result.structured);
      const shown = hits.map(({ path, id, heading, page, sheet, from, thread, title, text }) => {
        const part = page === undefined ? (sheet ?? heading) : `page ${page}`;
        const place = id ? ` ^${id} (${from}${thread ? `, in the thread “${title}”` : ''})` : part ? ` › ${part}` : '';
        return `${path}${place}\n    ${oneLine(text, 300)}`;
      });
      call.print({ hits }, shown.join('\n\n') || 'Nothing matches.');
    });
  },
};
