// Obsidian's own binary cannot act as Node, and an app started from the Dock has none of the shell's PATH.
import * as z from 'zod';
import type { Machine } from '../../../core/device-folder.ts';

type Environment = Machine['env'];

export interface NodeSearch extends Machine {
  /** The names in a folder. Rejects when there is no such folder. */
  list: (folder: string) => Promise<string[]>;
  /** What a program prints. Rejects when it cannot start, fails, or takes too long. */
  run: (program: string, args: string[], env: Environment) => Promise<string>;
}

/** A Node that can run the bridge, and the environment to start it with. */
export interface FoundNode {
  path: string;
  env: Environment;
}

/** Its message says how to get Node, or to correct its path. */
export class NoNodeError extends Error {}

const INSTALLING: Record<string, string> = {
  darwin: 'Run the macOS installer from nodejs.org, or “brew install node”',
  win32: 'Run the Windows installer from nodejs.org, or “winget install OpenJS.NodeJS.LTS”',
};

const OLDEST = '20.19';
const MARK = 'vaultroom-node:';
const shellAnswer = z.tuple([z.string(), z.record(z.string(), z.string())]);

/** Tries the person's setting alone, or else PATH, known folders and a login shell. Throws what to do about it. */
export async function findNode(search: NodeSearch, setting: string): Promise<FoundNode> {
  let tooOld = '';
  for await (const node of candidates(search, setting)) {
    const printed = await search.run(node.path, ['--version'], node.env).catch(() => '');
    const version = /^v(\d+\.\d+\.\d+)/.exec(printed.trim())?.[1];
    if (version && compareVersions(version, OLDEST) >= 0) return node;
    if (version) tooOld ||= ` ${node.path} is Node ${version}.`;
  }
  const need = `Vaultroom needs Node ${OLDEST} or later.`;
  if (setting.trim())
    throw new NoNodeError(`${need}${tooOld || ` ${setting} does not run as Node.`} Correct or clear the Node path.`);
  const how = INSTALLING[search.platform] ?? 'Install it with your package manager, or with nvm as nodejs.org shows';
  throw new NoNodeError(`${need}${tooOld || ' None was found.'} ${how}. If you have it already, enter the Node path.`);
}

async function* candidates(search: NodeSearch, setting: string): AsyncGenerator<FoundNode> {
  const isWindows = search.platform === 'win32';
  const [delimiter, program] = isWindows ? [';', '\\node.exe'] : [':', '/node'];
  const pathName = (isWindows && Object.keys(search.env).find((name) => name.toUpperCase() === 'PATH')) || 'PATH';
  const onPath = (search.env[pathName] ?? '').split(delimiter).filter(Boolean).map(unquote);
  // With its folder first, what the bridge starts finds this Node too.
  const inFolder = (folder: string, path = folder + program) => ({
    path,
    env: { ...search.env, [pathName]: [...new Set([folder, ...onPath])].join(delimiter) },
  });

  const typed = unquote(setting).replace(/^~(?=[\\/])/, () => search.home);
  if (typed) {
    yield inFolder(typed.replace(/[\\/][^\\/]*$/, ''), typed);
    yield inFolder(typed.replace(/[\\/]$/, ''));
    return;
  }
  const isAbsolute = (folder: string) => /^(?:[\\/]|[a-z]:[\\/])/i.test(folder);
  for (const folder of onPath.filter(isAbsolute)) yield { path: folder + program, env: search.env };
  for (const pattern of knownFolders(search)) {
    const [parent = '', rest] = pattern.split('*');
    const versions = rest === undefined ? [''] : await search.list(parent).catch(() => []);
    for (const version of versions.sort((a, b) => compareVersions(b, a)))
      yield inFolder(parent + version + (rest ?? ''));
  }
  if (!isWindows) yield* await askLoginShell(search).catch(() => []);
}

/** A `*` stands for each installed version. */
function knownFolders({ platform, home, env }: Machine): string[] {
  if (platform === 'win32') {
    const { APPDATA = `${home}\\AppData\\Roaming`, LOCALAPPDATA = `${home}\\AppData\\Local` } = env;
    const programs = env.ProgramFiles ?? 'C:\\Program Files';
    return [
      `${programs}\\nodejs`,
      `${env.NVM_HOME ?? `${APPDATA}\\nvm`}\\*`,
      `${LOCALAPPDATA}\\nvm\\*`,
      `${env.FNM_DIR ?? `${APPDATA}\\fnm`}\\node-versions\\*\\installation`,
      `${LOCALAPPDATA}\\Volta\\tools\\image\\node\\*`,
      `${home}\\scoop\\apps\\nodejs\\current`,
      `${home}\\scoop\\apps\\nodejs-lts\\current`,
    ];
  }
  const data = `${home}/.local/share`;
  const fnm = [env.FNM_DIR ?? `${data}/fnm`, `${home}/Library/Application Support/fnm`, `${home}/.fnm`];
  return [
    `${env.NVM_DIR ?? `${home}/.nvm`}/versions/node/*/bin`,
    `${home}/.config/nvm/versions/node/*/bin`,
    ...fnm.map((folder) => `${folder}/node-versions/*/installation/bin`),
    `${env.VOLTA_HOME ?? `${home}/.volta`}/bin`,
    `${env.ASDF_DATA_DIR ?? `${home}/.asdf`}/installs/nodejs/*/bin`,
    `${data}/mise/installs/node/*/bin`,
    '/opt/homebrew/bin',
    '/home/linuxbrew/.linuxbrew/bin',
    '/usr/local/bin',
    '/opt/local/bin',
    '/usr/bin',
    `${home}/.local/bin`,
  ];
}

/** The shell is interactive, or it would not read `.zshrc`; and it runs `node`, which there may be a function. */
async function askLoginShell({ platform, env, run }: NodeSearch): Promise<FoundNode[]> {
  const shell = env.SHELL || (platform === 'darwin' ? '/bin/zsh' : '/bin/sh');
  const script = `node -p '"${MARK}" + JSON.stringify([process.execPath, process.env])'`;
  const printed = await run(shell, ['-i', '-l', '-c', script], env);
  const [path, shellEnv] = shellAnswer.parse(JSON.parse(new RegExp(`${MARK}(\\[.*)`).exec(printed)?.[1] ?? ''));
  return [{ path, env: shellEnv }];
}

function compareVersions(a: string, b: string): number {
  return a.replace(/^v/, '').localeCompare(b.replace(/^v/, ''), 'en', { numeric: true });
}

/** Windows puts quotes around a copied path. */
function unquote(path: string): string {
  return path.trim().replace(/^(["'])(.*)\1$/, '$2');
}
