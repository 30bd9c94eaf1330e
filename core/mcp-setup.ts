// How each MCP client is told to start `vaultroom mcp`.
import * as z from 'zod';

const NAME = 'vaultroom';

/** The program and the vault, by absolute paths: a client has neither this PATH nor this folder. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const setupSchema = z.object({ id: z.string(), name: z.string(), where: z.string(), text: z.string() });
export type ClientSetup = z.infer<typeof setupSchema>;

export const MCP_SETUP_REQUESTS = {
  /** For each client, a `text` to paste and `where` to. */
  mcpSetup: {
    params: z.object({ agent: z.string().optional(), channel: z.string().optional() }),
    result: z.object({ clients: z.array(setupSchema) }),
  },
} as const;

type Client = { id: string; name: string } & (
  { words(launch: Launch): string[] } | { where: string; json(launch: Launch): unknown }
);

const variables = ({ env = {} }: Launch) => Object.entries(env).flatMap((pair) => ['--env', pair.join('=')]);
const afterDashes = (launch: Launch) => [NAME, ...variables(launch), '--', launch.command, ...launch.args];

export const MCP_CLIENTS: Client[] = [
  {
    id: 'claude',
    name: 'Claude Code',
    words: (launch) => ['claude', 'mcp', 'add', '--scope', 'user', ...afterDashes(launch)],
  },
  { id: 'codex', name: 'Codex', words: (launch) => ['codex', 'mcp', 'add', ...afterDashes(launch)] },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    // It counts only what comes before `--` as the command.
    words: (launch) => [
      ...['gemini', 'mcp', 'add', '--scope', 'user', NAME, launch.command],
      ...[...variables(launch), '--', ...launch.args],
    ],
  },
  { id: 'opencode', name: 'opencode', words: (launch) => ['opencode', 'mcp', 'add', ...afterDashes(launch)] },
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    where: 'Add this to claude_desktop_config.json (Settings, Developer, Edit Config), then restart the app',
    json: (launch) => ({ mcpServers: { [NAME]: launch } }),
  },
  {
    id: 'cursor',
    name: 'Cursor',
    where: 'Add this to .cursor/mcp.json in your home folder',
    json: (launch) => ({ mcpServers: { [NAME]: { type: 'stdio', ...launch } } }),
  },
  {
    id: 'vscode',
    name: 'VS Code',
    where: 'Add this to the file that the command "MCP: Open User Configuration" opens',
    json: (launch) => ({ servers: { [NAME]: { type: 'stdio', ...launch } } }),
  },
];

export function clientSetups(launch: Launch, platform: string): ClientSetup[] {
  const [shell, quote] = platform === 'win32' ? ['PowerShell', forPowerShell] : ['a terminal', forShell];
  return MCP_CLIENTS.map(({ id, name, ...way }) =>
    'words' in way
      ? { id, name, where: `Run this in ${shell}`, text: way.words(launch).map(quote).join(' ') }
      : { id, name, where: way.where, text: JSON.stringify(way.json(launch), null, 2) },
  );
}

export function forShell(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell takes curly quotes for straight ones, and keeps a bare `--` from the scripts that npm installs. */
function forPowerShell(word: string): string {
  return /^(--)?\w[\w-]*$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
