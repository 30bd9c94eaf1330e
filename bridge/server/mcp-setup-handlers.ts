import { clientSetups, type MCP_SETUP_REQUESTS } from '../../core/mcp-setup.ts';
import { findConversation } from '../../core/room/conversations.ts';
import { mcpLaunch } from '../device/mcp-launch.ts';
import type { Handlers, Parts } from './handlers.ts';

export function mcpSetupHandlers(parts: Parts): Pick<Handlers, keyof typeof MCP_SETUP_REQUESTS> {
  return {
    mcpSetup(grant) {
      const { agent, config } = parts.gateFor(grant);
      // Ids outlast a rename.
      const ids = { agent: agent.id, channel: findConversation(config, grant.channel).id };
      return { clients: clientSetups(mcpLaunch(parts.device, parts.vault.folder, ids), process.platform) };
    },
  };
}
