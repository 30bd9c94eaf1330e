import { MCP_CLIENTS } from '../../core/mcp-setup.ts';
import type { Params } from '../../core/protocol.ts';
import type { Call } from './command.ts';
import { openHere, placeOf } from './reach.ts';

export const CLIENT_IDS = MCP_CLIENTS.map(({ id }) => id).join(', ');

const plain = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

/** Prints what connects one client, or each. It changes none of their files. */
export async function printSetup(call: Call, grant: Params<'mcpSetup'>): Promise<void> {
  const given = call.words.join(' ');
  const chosen = MCP_CLIENTS.find(({ id, name }) => [id, name].map(plain).includes(plain(given)));
  if (given && !chosen) throw new Error(`There is no set-up for "${given}". Choose from: ${CLIENT_IDS}.`);
  // Here and not in the running bridge, which may be another program on another Node.
  const bridge = await openHere(call, placeOf(call));
  const all = await bridge.session.request('mcpSetup', grant).finally(() => bridge.close());
  const clients = all.clients.filter(({ id }) => !chosen || id === chosen.id);
  call.print({ clients }, clients.map(({ name, where, text }) => `${name}. ${where}:\n\n${text}`).join('\n\n'));
}
