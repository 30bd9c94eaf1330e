// Real git, on repositories in the scratch HOME.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeVault, vaultAt } from './command.ts';
import { scratchFolder } from './folders.ts';
import { startModel } from './model-server.ts';

export function git(folder, ...args) {
  const person = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com', '-c', 'core.quotePath=false'];
  const options = { cwd: folder, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, GIT_EDITOR: 'true' } };
  return execFileSync('git', [...person, ...args], options).trimEnd();
}

export function commitAll(vault) {
  vault.git('add', '-A');
  vault.git('commit', '-qm', 'By hand');
}

/** A model that calls the tools that the test last gave to `turn`, and then replies. */
export async function scriptedModel() {
  const model = await startModel(({ toolResults }) =>
    toolResults.length < model.calls.length ? { tools: [model.calls[toolResults.length]] } : 'Done.',
  );
  return Object.assign(model, { calls: [] });
}

export function withGit(vault, model) {
  return Object.assign(vault, {
    git: (...args) => git(vault.folder, ...args),
    read: (path) => readFileSync(join(vault.folder, path), 'utf8'),
    /** Says `text`, to which the agent makes these calls, each `[name, args]`. Gives the reply's id. */
    async turn(text, ...calls) {
      model.calls = calls.map(([name, args]) => ({ name, args }));
      return (await vault.json(['say', text])).replies[0].id;
    },
  });
}

/** A vault whose agent may write in Notes, in a repository with one commit. */
export async function makeRepository(model, files = {}) {
  const vault = withGit(
    await makeVault({ '.gitignore': '.obsidian\n', 'Notes/Home.md': '', ...files }, model.env),
    model,
  );
  const channel = 'Vaultroom/Channels/general/general.md';
  vault.write({ [channel]: vault.read(channel).replace('---\n', '---\nwrites: [Notes]\n') });
  vault.git('init', '-qb', 'main');
  commitAll(vault);
  return vault;
}

export function cloneOf(source, model) {
  const folder = scratchFolder();
  git(folder, 'clone', '-q', source, '.');
  return withGit(vaultAt(folder, model.env), model);
}

/** Two clones of a bare repository. */
export async function twoClones(model, files) {
  const remote = scratchFolder();
  git(remote, 'clone', '-q', '--bare', (await makeRepository(model, files)).folder, '.');
  return [cloneOf(remote, model), cloneOf(remote, model), remote];
}
