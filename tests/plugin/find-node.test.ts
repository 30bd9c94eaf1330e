import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findNode } from '../../plugin/obsidian/launch/find-node.ts';
import { scratchFolder } from '../support/folders.ts';
import { findProgram } from '../support/programs.ts';

/** A computer that has only these programs, each of which prints the given text. */
function computer(programs, env = {}, platform = 'darwin') {
  return {
    platform,
    home: platform === 'win32' ? 'C:\\Users\\A B' : '/Users/a',
    env,
    list: async (folder) =>
      Object.keys(programs)
        .filter((path) => path.startsWith(folder))
        .map((path) => path.slice(folder.length).split(/[\\/]/)[0]),
    run: async (program) => programs[program] ?? Promise.reject(new Error('ENOENT')),
  };
}

test('takes the first Node on PATH that is new enough, and none from a relative folder', async () => {
  const programs = { './node': 'v24.0.0', '/a/node': 'v20.9.0\n', '/b/node': 'v20.19.0\n', '/c/node': 'v24.0.0\n' };
  const env = { PATH: '.:/a:/b:/c' };
  expect(await findNode(computer(programs, env), '')).toEqual({ path: '/b/node', env });
});

test("finds nvm's newest Node from the Dock's bare PATH, and puts its folder on PATH", async () => {
  const nvm = (version) => [`/Users/a/.nvm/versions/node/${version}/bin/node`, version];
  const programs = Object.fromEntries(['v8.17.0', 'v22.9.0', 'v22.12.0'].map(nvm));
  expect(await findNode(computer(programs, { PATH: '/usr/bin:/bin' }), '')).toEqual({
    path: '/Users/a/.nvm/versions/node/v22.12.0/bin/node',
    env: { PATH: '/Users/a/.nvm/versions/node/v22.12.0/bin:/usr/bin:/bin' },
  });
});

test.each([
  '/Users/a/Library/Application Support/fnm/node-versions/v22.1.0/installation/bin/node',
  '/Users/a/.volta/bin/node',
  '/Users/a/.asdf/installs/nodejs/22.1.0/bin/node',
  '/opt/homebrew/bin/node',
])('finds %s', async (path) => {
  expect((await findNode(computer({ [path]: 'v22.1.0' }), '')).path).toBe(path);
});

test("on Windows, finds Node in Program Files and keeps Path's spelling", async () => {
  const path = 'C:\\Program Files\\nodejs\\node.exe';
  expect(await findNode(computer({ [path]: 'v22.1.0\r\n' }, { Path: 'C:\\Windows' }, 'win32'), '')).toEqual({
    path,
    env: { Path: 'C:\\Program Files\\nodejs;C:\\Windows' },
  });
});

test.each(['/Users/a/my tools/node', ' "/Users/a/my tools/node" ', '~/my tools/node', '~/my tools/'])(
  'reads the setting %s',
  async (setting) => {
    const search = computer({ '/Users/a/my tools/node': 'v22.1.0', '/bin/node': 'v24.0.0' }, { PATH: '/bin' });
    expect((await findNode(search, setting)).path).toBe('/Users/a/my tools/node');
  },
);

test('says what is wrong: a bad setting, an old Node, or none', async () => {
  await expect(findNode(computer({ '/usr/bin/node': 'v24.0.0' }), '/x/node')).rejects.toThrow('/x/node does not run');
  await expect(findNode(computer({ '/usr/bin/node': 'v18.19.1' }), '')).rejects.toThrow(
    '/usr/bin/node is Node 18.19.1',
  );
  await expect(findNode(computer({ '/bin/zsh': 'command not found' }), '')).rejects.toThrow('None was found');
});

const bash = findProgram('bash');

test.skipIf(!bash)('asks a real login shell last, past its greeting, and takes its environment', async () => {
  const home = scratchFolder({
    '.bash_profile': `printf 'Welcome'\nexport FROM_PROFILE=yes\nnode() { '${process.execPath}' "$@"; }\n`,
  });
  const run = async (program, args, env) => {
    if (![bash, process.execPath].includes(program) || (program !== bash && !env.FROM_PROFILE))
      throw new Error('ENOENT');
    return (await promisify(execFile)(program, args, { env })).stdout;
  };
  const found = await findNode({ ...computer({}, { HOME: home, SHELL: bash }, 'linux'), home, run }, '');
  expect(found).toMatchObject({ path: process.execPath, env: { FROM_PROFILE: 'yes' } });
});
