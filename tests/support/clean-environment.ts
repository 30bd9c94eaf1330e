// Runs before each test file: a scratch HOME, and none of the machine's keys or settings.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll } from 'vitest';

const KEPT = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|CI|NODE_ENV|VITEST.*|VAULTROOM_TEST_.*)$/i;

const home = realpathSync(mkdtempSync(join(tmpdir(), 'vaultroom-')));
for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
Object.assign(process.env, { HOME: home, USERPROFILE: home, TMPDIR: home, TEMP: home, TZ: 'UTC' });
// Harness programs are looked for only where a test puts them.
process.env.VAULTROOM_HARNESS_PATH = join(home, 'harnesses');

fc.configureGlobal({ seed: 20270102 });

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
