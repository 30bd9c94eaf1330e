import { randomBytes } from 'node:crypto';
import { LIMITS } from '../../../core/limits.ts';
import type { McpServer } from '../../../core/mcp-server-protocol.ts';
import type { Agent } from '../../../core/notes.ts';
import { oneLine } from '../../../core/text.ts';
import type { Permissions } from '../../access/permissions.ts';
import type { GrantedTool } from '../toolbox.ts';
import type { Definition } from './definition.ts';
import { forgetListed } from '../../device/mcp-listings.ts';
import { toolName } from './names.ts';
import { whereOf } from './secrets.ts';
import { changeEntries, readSettings, type Setting } from './server-file.ts';
import { keyPrefix, ServerTools } from './server-tools.ts';
import { Server, type ServerParts } from './server.ts';

/** Set for a server's program. When that is `vaultroom mcp`, it starts no servers, or it might start itself for ever. */
const NESTED = 'VAULTROOM_IS_SERVER';

const TIMING: ServerParts['timing'] = {
  waitMs: LIMITS.SERVER_WAIT_SECONDS * 1000,
  retryMs: 30_000,
  idleMs: 10 * 60_000,
};

type Parts = Omit<ServerParts, 'timing'> & { permissions: Permissions };

/** This device's MCP servers. Their file is read for each use, so a hand edit or another process needs no restart. */
export class McpServers {
  readonly #parts: Parts & ServerParts;
  /** By identity. */
  readonly #known = new Map<string, { server: Server; tools: ServerTools }>();
  readonly #closing = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(parts: Parts, timing = TIMING) {
    this.#parts = { ...parts, timing };
  }

  /** It waits for nothing and never throws: `list` and `doctor` report a damaged file. */
  toolsFor({ id }: Agent): GrantedTool[] {
    if (this.#parts.env[NESTED]) return [];
    try {
      return this.#settings().flatMap(({ identity, agents }) => {
        const known = agents.includes(id) ? this.#known.get(identity) : undefined;
        known?.server.discover();
        return known?.tools.all() ?? [];
      });
    } catch {
      return [];
    }
  }

  /** The named servers, or all. */
  list(names?: string[]): McpServer[] {
    return this.#named(names).map(({ name, agents, identity, definition }) => {
      if (definition instanceof Error)
        return { name, where: '', settings: [], state: 'failed', problem: definition.message, tools: [], agents };
      const server = this.#known.get(identity)?.server;
      const tools = (server?.tools ?? []).map((tool) => ({
        name: toolName(name, tool.name),
        description: oneLine(tool.description, 200),
        readOnly: tool.readOnly,
      }));
      const settings = Object.keys('url' in definition ? definition.headers : definition.env);
      return { name, where: whereOf(definition), settings, state: 'idle', ...server?.status, tools, agents };
    });
  }

  async check(names?: string[]): Promise<void> {
    await Promise.all(this.#named(names).flatMap(({ identity }) => this.#known.get(identity)?.server.check() ?? []));
  }

  /** All of them, or none. */
  add(servers: [string, Definition][], agents: string[]): void {
    changeEntries(this.#parts.device, (entries) => {
      for (const [name, definition] of servers) {
        if (entries.has(name)) throw new Error(`There is already a server ${name}. Remove it, or choose another name.`);
        // The id also keeps a key from being guessed from the identity.
        entries.set(name, { ...definition, id: randomBytes(12).toString('hex'), agents });
      }
    });
    for (const { identity } of this.#named(servers.map(([name]) => name))) this.#known.get(identity)?.server.discover();
  }

  remove(name: string): void {
    const { device, permissions } = this.#parts;
    const settings = this.#named([name]);
    changeEntries(device, (entries) => entries.delete(name));
    this.#settings();
    for (const { identity } of settings) forgetListed(device, identity);
    for (const { agent, key } of permissions.allowed())
      if (key.startsWith(keyPrefix(name))) permissions.revoke(agent, key);
  }

  grant(name: string, agent: string, granted: boolean): void {
    const { device, permissions } = this.#parts;
    this.#named([name]);
    changeEntries(device, (entries) => {
      const entry = entries.get(name);
      if (entry) entry.agents = [...entry.agents.filter((id) => id !== agent), ...(granted ? [agent] : [])];
    });
    for (const one of granted ? [] : permissions.allowed())
      if (one.agent === agent && one.key.startsWith(keyPrefix(name))) permissions.revoke(agent, one.key);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#follow([]);
    await Promise.all(this.#closing);
  }

  #named(names?: string[]): Setting[] {
    const all = this.#settings();
    const missing = names?.find((name) => !all.some((setting) => setting.name === name));
    if (missing !== undefined)
      throw new Error(
        `There is no server ${missing}. This device has ${all.map(({ name }) => name).join(', ') || 'none'}.`,
      );
    return all.filter(({ name }) => names?.includes(name) ?? true);
  }

  #settings(): Setting[] {
    const settings = readSettings(this.#parts.device);
    if (!this.#isClosed) this.#follow(settings);
    return settings;
  }

  #follow(settings: Setting[]): void {
    for (const [identity, { server }] of this.#known) {
      if (settings.some((setting) => setting.identity === identity)) continue;
      this.#known.delete(identity);
      const closing: Promise<unknown> = server.close().finally(() => this.#closing.delete(closing));
      this.#closing.add(closing);
    }
    for (const { name, identity, definition } of settings) {
      if (this.#known.has(identity) || definition instanceof Error) continue;
      const marked = 'url' in definition ? definition : { ...definition, env: { ...definition.env, [NESTED]: '1' } };
      const server = new Server(this.#parts, name, identity, marked);
      this.#known.set(identity, { server, tools: new ServerTools(server, this.#parts.permissions) });
    }
  }
}
