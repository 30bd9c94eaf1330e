import { resolve } from 'node:path';
import { describeServer, type McpServer } from '../../core/mcp-server-protocol.ts';
import type { Params } from '../../core/protocol.ts';
import type { Call, Command } from './command.ts';
import { withSession } from './reach.ts';
import { readSecret, readStdin, write } from './terminal.ts';

const USAGE = '[list | add … | check [NAME] | remove NAME | grant NAME AGENT | revoke NAME AGENT]';
const MANY = { type: 'string', multiple: true } as const;

export const servers: Command = {
  usage: USAGE,
  summary: 'Give agents the tools of MCP servers, on this device',
  details: `  list                         each server's state, tools and agents
  add NAME -- COMMAND [ARG…]   a program. --env NAME=VALUE sets a variable
  add NAME URL                 a Streamable HTTP server. --header "Name: value" sets a header
  add [NAME]                   read the "mcpServers" JSON of a README from stdin
  check [NAME]                 connect now, and list the tools again
  remove NAME                  also forgets its keys, and what was always allowed
  grant NAME AGENT             let an agent use it; add --agent AGENT does so at once
  revoke NAME AGENT            take it away

--env NAME or --header Name with no value asks for it, which keeps a key out of your shell's history.`,
  options: { env: MANY, header: MANY, agent: MANY },
  takesWords: true,
  async run(call) {
    const [action = 'list', name, agent, ...rest] = call.words;
    if (action === 'add') return add(call);
    const usage = new Error(`Usage: vaultroom servers ${USAGE}`);
    if (rest.length > 0 || ['env', 'header', 'agent'].some((option) => call.option(option))) throw usage;
    return withSession(call, {}, async (session) => {
      if (action === 'list' && name === undefined) return show(call, await session.request('servers', {}));
      if (action === 'check' && agent === undefined)
        return showChecked(call, await session.request('checkServers', { names: name ? [name] : undefined }), '');
      if (action === 'remove' && name && agent === undefined)
        return call.print(await session.request('removeServer', { name }), `Removed ${name}.`);
      if ((action !== 'grant' && action !== 'revoke') || !name || !agent) throw usage;
      const result = await session.request('grantServer', { name, agent, granted: action === 'grant' });
      call.print(result, `${agent} may ${action === 'grant' ? 'now' : 'no longer'} use ${name} on this device.`);
    });
  },
};

async function add(call: Call): Promise<void> {
  const params: Params<'addServers'> = { json: await jsonOf(call), name: call.words[1], agents: call.options('agent') };
  await withSession(call, {}, async (session) => {
    const names = (await session.request('addServers', params)).servers.map(({ name }) => name);
    if (!call.json) write(process.stderr, `Added ${names.join(', ')}. Connecting…\n`);
    showChecked(call, await session.request('checkServers', { names }), 'was added, but ');
  });
}

async function jsonOf(call: Call): Promise<string> {
  const [target, ...args] = call.words.slice(2);
  const isUrl = /^https?:\/\//i.test(target ?? '');
  if (call.option('header') && !isUrl) throw new Error('--header is for a server with a URL. A program takes --env.');
  if (call.option('env') && (isUrl || !target)) throw new Error('--env is for a program. A URL takes --header.');
  if (isUrl && args.length > 0) throw new Error('Nothing may follow the URL. Put a header in quotes.');
  if (isUrl) return JSON.stringify({ url: target, headers: await pairsOf(call.options('header'), ':') });
  if (target !== undefined) {
    // The server runs in a folder of its own.
    const [command, ...words] = [target, ...args].map((word) => (/^\.\.?[\\/]/.test(word) ? resolve(word) : word));
    return JSON.stringify({ command, args: words, env: await pairsOf(call.options('env'), '=') });
  }
  if (process.stdin.isTTY) write(process.stderr, 'Paste the JSON, then press Enter and Ctrl-D (Ctrl-Z on Windows).\n');
  return readStdin();
}

async function pairsOf(given: string[], separator: string): Promise<Record<string, string>> {
  const pairs: [string, string][] = [];
  for (const pair of given) {
    const [name = '', ...rest] = pair.split(separator);
    if (!/^[\w.-]+$/.test(name)) throw new Error(`Give each as NAME${separator}VALUE, or the name alone to be asked.`);
    const value = rest.length > 0 ? rest.join(separator) : await readSecret(`${name}: `);
    if (rest.length === 0 && value === '') throw new Error(`No value was given for ${name}.`);
    pairs.push([name, value]);
  }
  return Object.fromEntries(pairs);
}

function showChecked(call: Call, result: { servers: McpServer[] }, despite: string): void {
  show(call, result);
  const failed = result.servers.find(({ problem }) => problem);
  if (failed) throw new Error(`${failed.name} ${despite}does not work. ${failed.problem}`);
}

function show(call: Call, result: { servers: McpServer[] }): void {
  const blocks = result.servers.map((server) => {
    const { name, where, settings, agents, tools } = server;
    return [
      `${name}  ${where}${settings.length > 0 ? `  (with ${settings.join(', ')})` : ''}`,
      `  ${describeServer(server)}`,
      `  Agents: ${agents.join(', ') || `none; run "vaultroom servers grant ${name} AGENT"`}`,
      ...tools.map((tool) => `  ${tool.readOnly ? 'read-only ' : 'asks first'}  ${tool.name}`),
    ].join('\n');
  });
  call.print(
    result,
    blocks.join('\n\n') || 'This device has no MCP server. "vaultroom servers --help" shows how to add one.',
  );
}
