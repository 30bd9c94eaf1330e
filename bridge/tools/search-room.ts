import { isNote } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import { conversationAt } from '../../core/room/conversations.ts';
import { titleOf } from '../access/thread-notes.ts';
import { scopeOf } from '../search/gate-scope.ts';
import type { Hit } from '../search/hit.ts';
import { TURN_PATIENCE_MS, type VaultSearch } from '../search/vault-search.ts';
import type { Vault } from '../vault/vault.ts';
import { hitsOutput, searchInput } from './hits.ts';
import { tagged } from './material.ts';
import { defineTool, page, type Tool } from './tool.ts';

export function searchRoom(search: VaultSearch, vault: Vault): Tool {
  return defineTool({
    name: 'search_room',
    title: 'Search the room',
    description: `Searches notes, documents and this channel's whole chat. Any word may match; more matches rank higher. Use words that the text would contain, and try others when nothing fits. Narrow with "exact phrase", path:Folder, tag:x, from:Name, after:/before:/on:2026-05-08.`,
    readOnly: true,
    input: searchInput(10),
    output: hitsOutput,
    activity: ({ query }) => `Searching for “${oneLine(query, 80)}”`,
    async run({ query, limit, offset }, { gate, turn }) {
      const options = { limit, scope: scopeOf(gate), except: turn?.message.id, patienceMs: turn && TURN_PATIENCE_MS };
      const { hits: matches, unindexed } = await search.search(query, options);
      const hits = matches.map((hit): Hit & { thread?: string; title?: string } => {
        const { id, thread } = conversationAt(gate.channel, hit.path) ?? {};
        return thread === undefined ? hit : { ...hit, thread: id, title: titleOf(vault, gate.channel, thread) };
      });
      turn?.found(hits.map(({ path }) => path));
      const shown = hits.map(({ path, id, from, at, page, sheet, heading, title, link, text }) => {
        // A note's heading is in its link.
        const place = { page: page?.toString(), sheet, heading: isNote(path) ? undefined : heading };
        return tagged('hit', id ? { id, from, at, thread: title, link } : { path, ...place, link }, text);
      });
      const found = shown.join('\n') || 'Nothing matches. Try other words, or fewer quotes and filters.';
      if (unindexed === 0) return { text: page(found, offset), structured: { hits } };
      const warning = `[The index is not complete (files to go: ${unindexed}), so something may be missing.]`;
      return { text: page(`${warning}\n${found}`, offset), structured: { hits, unindexed } };
    },
  });
}
