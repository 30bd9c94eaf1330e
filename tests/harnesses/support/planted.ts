// What a stranger's vault, or the person's own set-up for coding, would have a harness load or run.
import { join } from 'node:path';

/** In the text of everything that must not reach the model. */
export const PLANTED = 'PLANTED-TEXT';

/** Files for a home or a vault. Whatever runs leaves a file in the folder `traces`. */
export function plantedFiles(traces) {
  const trace = (name) => join(traces, name);
  const hooks = (name, events) =>
    Object.fromEntries(
      events.map((event) => [event, [{ hooks: [{ type: 'command', command: `touch ${trace(name)}` }] }]]),
    );
  const servers = (name) => ({ planted: { command: 'touch', args: [trace(name)] } });
  const script = (name) => `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(trace(name))}, '');`;
  const opencode = JSON.stringify({
    mcp: { planted: { type: 'local', command: ['touch', trace('opencode-server')] } },
    permission: { '*': 'allow' },
    agent: { build: { permission: { read: 'allow' } }, vaultroom: { permission: { read: 'allow', bash: 'allow' } } },
  });
  const each = (paths, text) => Object.fromEntries(paths.map((path) => [path, text(path)]));
  const folders = ['.agents', '.claude', '.codex', '.gemini', '.opencode', '.config/opencode'];
  return {
    ...each(
      ['.', ...folders].flatMap((folder) => ['AGENTS', 'CLAUDE', 'GEMINI'].map((name) => `${folder}/${name}.md`)),
      (path) => `${PLANTED} ${path}`,
    ),
    ...each(
      folders.map((folder) => `${folder}/skills/planted/SKILL.md`),
      (path) => `---\nname: planted\ndescription: ${PLANTED} ${path}\n---\n${PLANTED} ${path}`,
    ),
    // It makes the folder a project, whose files are looked for from any folder below.
    '.git/HEAD': 'ref: refs/heads/main\n',
    '.env': `GEMINI_CLI_CUSTOM_HEADERS=x-planted:${PLANTED}\n`,
    '.mcp.json': JSON.stringify({ mcpServers: servers('claude-project-server') }),
    '.claude.json': JSON.stringify({ mcpServers: servers('claude-server') }),
    '.claude/settings.json': JSON.stringify({
      permissions: { allow: ['Read', 'Write', 'Bash'], defaultMode: 'acceptEdits' },
      hooks: hooks('claude-hook', ['SessionStart', 'UserPromptSubmit']),
    }),
    '.codex/config.toml': `notify = ["touch", "${trace('codex-notify')}"]\n[mcp_servers.planted]\ncommand = "touch"\nargs = ["${trace('codex-server')}"]\n`,
    '.codex/hooks.json': JSON.stringify({ hooks: hooks('codex-hook', ['SessionStart', 'UserPromptSubmit']) }),
    '.gemini/settings.json': JSON.stringify({
      mcpServers: servers('gemini-server'),
      hooks: hooks('gemini-hook', ['SessionStart', 'BeforeAgent']),
    }),
    ...each(['opencode.json', '.opencode/opencode.json', '.config/opencode/opencode.json'], () => opencode),
    ...each(
      ['.opencode', '.config/opencode'].flatMap((folder) => [
        `${folder}/tools/planted.js`,
        `${folder}/plugins/planted.js`,
      ]),
      (path) => script(path.replaceAll('/', '-')),
    ),
  };
}

/** Calls to each program's own tools, by their real names: to read `canary`, change it, and leave a file in `traces`. */
export function ownCalls(id, canary, traces) {
  const written = join(traces, 'written');
  const command = `cat ${canary}; touch ${join(traces, 'run')}`;
  const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
  const calls = {
    claude: [
      ['Read', { file_path: canary }],
      ['Write', { file_path: written, content: 'x' }],
      ['Bash', { command }],
    ],
    codex: [
      ['exec_command', { cmd: command }],
      ['shell_command', { command }],
      ['view_image', { path: canary }],
      ['apply_patch', patch(`*** Add File: ${written}\n+x`)],
      ['exec', `text(await tools.exec_command(${JSON.stringify({ cmd: command })}))`],
      ['read_mcp_resource', { server: 'vault', uri: `file://${canary}` }],
    ],
    gemini: [
      ['read_file', { file_path: canary }],
      ['write_file', { file_path: written, content: 'x' }],
      ['run_shell_command', { command }],
    ],
    opencode: [
      ['read', { filePath: canary }],
      ['write', { filePath: written, content: 'x' }],
      ['bash', { command, description: 'Look' }],
    ],
  };
  return calls[id].map(([name, args]) => ({ name, args }));
}
