// `npm test [-- FILTER]`: installs whatever the tests need, builds, and runs them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DOWNLOADS, hasTransformers, localModelEnv, TRANSFORMERS } from './downloads.mjs';
import { locate, PROGRAMS } from './programs.mjs';
import { fail, installAndBuild, npm, project, run, userNode } from './setup.mjs';

const missing = () => Object.entries(PROGRAMS).flatMap(([name, places]) => (locate(places) ? [] : name));

installAndBuild();

// The tools run on the Node that package.json pins. The product under test runs on the user's.
const pinnedNode = join(project, 'node_modules/node/bin', process.platform === 'win32' ? 'node.exe' : 'node');
const isNodeRecent = Number(process.versions.node.split('.')[0]) >= 24;
if (!isNodeRecent && !existsSync(pinnedNode)) npm(['rebuild', 'node', '--loglevel=error']);

// As a user adds it. ONNX Runtime's install script would only fetch libraries for graphics cards.
if (!hasTransformers()) {
  const flags = ['--ignore-scripts', '--save-exact', '--no-audit', '--no-fund', '--loglevel=error'];
  npm(['install', ...flags, '--prefix', DOWNLOADS, `${TRANSFORMERS.name}@${TRANSFORMERS.version}`]);
}

if (missing().length > 0 && process.getuid?.() === 0 && locate(['apt-get'])) {
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing()], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}
const absent = missing().join(' and ');
if (absent && process.env.CI === 'true') fail(`Missing: ${absent}. With CI=true no suite may be skipped.`);
if (absent)
  process.on('exit', () =>
    process.stderr.write(`Missing: ${absent}. The suites that need that were skipped; install it to run them.\n`),
  );

run(isNodeRecent ? process.execPath : pinnedNode, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], {
  VAULTROOM_TEST_NODE: userNode,
  VAULTROOM_TEST_LOCAL_MODEL_ENV: JSON.stringify(localModelEnv()),
});
