import { isAbsolute, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { describeServer, type MCP_SERVER_REQUESTS } from '../../core/mcp-server-protocol.ts';
import type { Result } from '../../core/protocol.ts';
import { findAgent } from '../../core/room/members.ts';
import type { Config } from '../access/config.ts';
import { parsePasted } from '../tools/outside/definition.ts';
import type { McpServers } from '../tools/outside/servers.ts';
import type { Vault } from '../vault/vault.ts';
import type { Handlers } from './handlers.ts';

export interface McpServerParts {
  vault: Vault;
  config(): Config;
  mcpServers: McpServers;
}

export function mcpServerHandlers(parts: McpServerParts): Pick<Handlers, keyof typeof MCP_SERVER_REQUESTS> {
  const { vault, mcpServers } = parts;
  const idOf = (agent: string) => findAgent(parts.config(), agent).id;
  const isInVault = (folder: string) => {
    const path = relative(vault.folder, folder);
    return !isAbsolute(path) && !/^\.\.([\\/]|$)/.test(path);
  };
  return {
    servers: () => ({ servers: mcpServers.list() }),

    addServers({ json, name, agents }) {
      const servers = parsePasted(json, name);
      for (const [one, definition] of servers) {
        if ('cwd' in definition && definition.cwd && isInVault(definition.cwd))
          throw new Error(`Server ${one}: cwd: cannot be in the vault, where synced files could change what runs.`);
      }
      mcpServers.add(servers, [...new Set(agents.map(idOf))]);
      return { servers: mcpServers.list(servers.map(([one]) => one)) };
    },

    async checkServers({ names }) {
      await mcpServers.check(names);
      return { servers: mcpServers.list(names) };
    },

    removeServer({ name }) {
      mcpServers.remove(name);
      return { removed: name };
    },

    grantServer({ name, agent, granted }) {
      // An agent whose note is gone can still lose its grant.
      const isListed = mcpServers.list([name]).some(({ agents }) => agents.includes(agent));
      mcpServers.grant(name, isListed ? agent : idOf(agent), granted);
      return { servers: mcpServers.list([name]) };
    },
  };
}

/** For `doctor`. A server that fails stops no agent from answering, so it is a warning. */
export async function checkMcpServers({ mcpServers }: McpServerParts): Promise<Result<'doctor'>['checks']> {
  const name = 'MCP servers';
  try {
    await Promise.race([mcpServers.check(), sleep(LIMITS.SERVER_WAIT_SECONDS * 1000, undefined, { ref: false })]);
    return mcpServers.list().map((server) => {
      const grant = `No agent may use it; run "vaultroom servers grant ${server.name} AGENT".`;
      const users = server.agents.length > 0 ? `For ${server.agents.join(', ')}.` : grant;
      const status = server.state === 'connected' && server.agents.length > 0 ? 'ok' : 'warn';
      return { name, status, detail: `${server.name}: ${describeServer(server)} ${users}` };
    });
  } catch (error) {
    return [{ name, status: 'warn', detail: messageOf(error) }];
  }
}
