import { oneLine } from '../../core/text.ts';
import type { VaultSearch } from '../search/vault-search.ts';
import { hitsOutput, searchInput } from './hits.ts';
import { tagged } from './material.ts';
import { defineTool, page, type Tool } from './tool.ts';

export function searchRoom(search: VaultSearch): Tool {
  return defineTool({
    name: 'search_room',
    title: 'Search the room',
    description:
      "Searches the vault's notes and this channel's files and whole chat history. Any word may match, and passages that match more come first. Use words that the text would contain, and try others when nothing fits.",
    readOnly: true,
    input: searchInput(10),
    output: hitsOutput,
    activity: ({ query }) => `Searching for “${oneLine(query, 80)}”`,
    async run({ query, limit, offset }, { gate, turn }) {
      const hits = await search.search(query, { limit, scope: gate, except: turn?.message.id });
      turn?.found(hits.map(({ path }) => path));
      const shown = hits.map(({ path, id, from, at, link, text }) =>
        tagged('hit', id ? { id, from, at, link } : { path, link }, text),
      );
      return { text: page(shown.join('\n') || 'Nothing matches. Try other words.', offset), structured: { hits } };
    },
  });
}
