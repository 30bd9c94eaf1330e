// `npm run test:harnesses [-- FILTER]`: the four real harness programs, through the built product, against a loopback model.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installHarnesses, runIsolated } from './harness-programs.mjs';
import { installAndBuild, npm, project, userNode } from './setup.mjs';

installAndBuild();
installHarnesses();

const pinnedNode = join(project, 'node_modules/node/bin/node');
const isNodeRecent = Number(process.versions.node.split('.')[0]) >= 24;
if (!isNodeRecent && !existsSync(pinnedNode)) npm(['rebuild', 'node', '--loglevel=error']);

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'tests/harnesses/vitest.config.mjs'];
runIsolated([isNodeRecent ? process.execPath : pinnedNode, ...vitest, ...process.argv.slice(2)], {
  VAULTROOM_TEST_NODE: userNode,
});
