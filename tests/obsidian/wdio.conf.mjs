import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startModel } from './model.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// Each worker reads this file again. Workers, Obsidian and its bridge all inherit this environment.
const scratch = (process.env.VAULTROOM_TEST_SCRATCH ??= mkdtempSync(join(tmpdir(), 'vaultroom-')));
const vault = join(scratch, 'vault');
for (const name of Object.keys(process.env))
  if (/_(API_KEY|TOKEN)$|^VAULTROOM_ROUTER_MODEL$/.test(name)) delete process.env[name];
Object.assign(process.env, { VAULTROOM_HOME: join(scratch, 'home'), VAULTROOM_MODEL: 'local/test' });

const obsidian = (spec, options, more) => ({
  browserName: 'obsidian',
  browserVersion: process.env.OBSIDIAN_VERSION ?? 'latest',
  'wdio:specs': [here(`specs/${spec}.e2e.mjs`)],
  'wdio:obsidianOptions': { installerVersion: 'latest', plugins: [here('../..')], vault, ...options },
  ...more,
});

let model;

export const config = {
  runner: 'local',
  framework: 'mocha',
  specs: [here('specs/*.e2e.mjs')],
  maxInstances: 1,
  capabilities: [
    obsidian('desktop'),
    obsidian(
      'mobile',
      { emulateMobile: true },
      { 'goog:chromeOptions': { mobileEmulation: { deviceMetrics: { width: 390, height: 844 } } } },
    ),
  ],
  services: ['obsidian'],
  reporters: ['obsidian'],
  cacheDir: here('.obsidian-cache'),
  waitforTimeout: 30_000,
  mochaOpts: { ui: 'bdd', timeout: 120_000 },
  logLevel: 'warn',
  async onPrepare() {
    execFileSync(process.execPath, [here('../../dist/vaultroom.mjs'), 'init', vault, '--no-plugin']);
    for (const name of ['Budget', 'Plan', 'Rent'])
      writeFileSync(join(vault, `Vaultroom/Channels/general/${name}.md`), 'Rent is 900.\n\nNotes:');
    model = await startModel();
    process.env.VAULTROOM_BASE_URL = model.url;
  },
  onComplete() {
    model?.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  },
};
