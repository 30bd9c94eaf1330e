import { readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { deviceFolder } from '../../core/device-folder.ts';
import { VERSION } from '../../core/version.ts';
import { CHROMIUM } from '../support/browser.ts';
import { makeVault, NODE, vaultAt } from '../support/command.ts';
import { readFiles, scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';
import { ANALYZE, userSession, verifyUnit } from '../support/systemd.ts';

const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 200 });

async function setUp(options) {
  const session = userSession(options);
  const env = { ...session.env, VAULTROOM_HOME: join(scratchFolder(), `Zoë's "R&D" 5%h $HOME`) };
  const vault = vaultAt(join(scratchFolder(), `My 笔记 $5 & 'co'`), env);
  await vault.json(['init']);
  const device = deviceFolder({ env }, vault.folder);
  const read = (name) => JSON.parse(readFileSync(join(device, name), 'utf8'));
  return {
    ...{ session, env, vault, device, read },
    status: async () => JSON.parse((await vault.run(['service', 'status', '--json'])).stdout),
    edit(changes) {
      writeFileSync(join(device, 'draft'), JSON.stringify({ ...read('service.json'), ...changes }));
      renameSync(join(device, 'draft'), join(device, 'service.json'));
    },
  };
}

test.runIf(process.platform === 'linux')('with no service manager, install says what to do', async () => {
  const vault = await makeVault();
  expect(await vault.run(['service', 'install'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('vaultroom serve'),
  });
  expect(await vault.json(['service'])).toMatchObject({ installed: false, unavailable: expect.any(String) });
});

describe.skipIf(!ANALYZE)('the service', { timeout: 90_000 }, () => {
  test("answers with the installer's keys from a bare environment, outlives a crash, and is removed", async () => {
    const { session, vault, device, read, status } = await setUp();
    const model = await startModel(() => ({ text: 'Good morning.' }));
    const env = { ...model.env, VAULTROOM_API_KEY: 'sk-local', GROQ_API_KEY: 'sk-groq', STRIPE_API_KEY: 'sk-other' };
    const { stdout } = await vault.run(['service', 'install'], { env });
    expect(stdout).toMatch(/running the bridge[^]*: GROQ_API_KEY, TZ, VAULTROOM_API_KEY[^]*enable-linger/);
    const { file } = await status();
    expect(verifyUnit(file)).toMatchObject({ status: 0, stderr: '' });
    expect(stdout + readFileSync(file, 'utf8')).not.toContain('sk-');
    expect(JSON.stringify(read('service.json'))).not.toContain('sk-other');
    expect(statSync(join(device, 'service.json')).mode & 0o777).toBe(0o600);

    const { pid } = read('bridge.json');
    process.kill(pid, 'SIGKILL');
    await soon(() => read('bridge.json').pid ?? pid).not.toBe(pid);
    expect((await vault.json(['say', 'Hello'])).replies).toMatchObject([{ text: 'Good morning.' }]);
    expect(model.requests[0].headers.authorization).toBe('Bearer sk-local');

    expect(await vault.json(['service', 'uninstall'])).toMatchObject({ installed: false });
    expect(await session.started[0].done).toBe(0);
    expect(read('bridge.json').pid).toBeUndefined();
    expect([...readdirSync(dirname(file)), ...readdirSync(device)].join()).not.toContain('service');
    expect(session.calls().join(' ')).toBe('daemon-reload enable stop reset-failed start disable daemon-reload');
  });

  test('waits for a running bridge, takes over, and takes new settings from a second install', async () => {
    const { session, vault, read, status } = await setUp();
    const bridge = await vault.serve();
    expect(await vault.json(['service', 'install'])).toMatchObject({ state: 'waiting' });
    await bridge.kill('SIGTERM');
    await soon(status).toMatchObject({ state: 'running' });
    const { pid } = read('bridge.json');
    await vault.json(['service', 'install'], { env: { TZ: 'Asia/Tokyo' } });
    await soon(() => read('bridge.json').pid ?? pid).not.toBe(pid);
    expect(session.started).toHaveLength(1);
  });

  test('tells of a vanished Node, room or vault', async () => {
    const { vault, env, device, status, edit, read } = await setUp();
    await vault.json(['service', 'install']);
    const { node } = read('service.json');
    edit({ node: '/gone/node' });
    await soon(() => read('bridge.json').pid).toBeUndefined();
    expect((await vault.run(['doctor'])).stdout).toContain('warn  service: Node is no longer at /gone/node');
    rmSync(join(vault.folder, 'Vaultroom'), { recursive: true });
    edit({ node });
    await soon(() => readFileSync(join(device, 'service-failure.txt'), 'utf8')).toContain('vaultroom init');
    await vault.json(['init']);
    await soon(status).toMatchObject({ state: 'running' });

    const moved = vaultAt(join(scratchFolder(), 'moved'), env);
    renameSync(vault.folder, moved.folder);
    await soon(() => read('bridge.json').pid).toBeUndefined();
    expect((await status()).problem).toContain('no longer at');
    expect((await moved.json(['service'])).stranded).toEqual([expect.stringContaining(vault.folder)]);
    await vault.json(['service', 'uninstall']);
    expect((await moved.json(['service'])).stranded).toEqual([]);
  });

  test('an install that the manager refuses leaves nothing', async () => {
    const { vault, env, status } = await setUp({ refuses: 'enable' });
    expect((await vault.run(['service', 'install'])).stderr).toContain('Access denied');
    expect(await status()).toMatchObject({ installed: false });
    expect(readFiles(env.XDG_CONFIG_HOME)).toEqual({});
  });

  test.skipIf(!CHROMIUM)('is switched in Settings, takes over from the plugin, and follows its updates', async () => {
    const { session, vault, env, status, edit, read } = await setUp();
    // The plugin puts Node's folder first on PATH, and that of a system Node holds the real systemctl.
    const node = join(env.PATH, 'node');
    symlinkSync(NODE, node);
    const open = async () => {
      const stored = { 'vaultroom:nodePath': node };
      const plugin = await openPlugin(vault.folder, { env, stored, scripts: ['settings-window.ts'] });
      await plugin.page.evaluate(() => window.openSettings());
      const row = plugin.page.locator('#settings .setting-item', { hasText: 'Start at login' }).last();
      return { ...plugin, row, flick: () => row.getByRole('switch').click() };
    };
    const first = await open();
    await first.flick();
    await soon(() => first.row.textContent()).toContain('takes over');
    await first.unload();
    await soon(status).toMatchObject({ state: 'running' });

    session.started[0].child.kill();
    await session.started[0].done;
    edit({ version: '0.0.0', sha256: 'older' });
    const updater = await open();
    await soon(() => read('service.json').version).toBe(VERSION);
    await updater.unload();
    session.login(read('service.json').file);
    await soon(status).toMatchObject({ state: 'running' });

    const next = await open();
    await soon(() => next.row.textContent()).toContain('is running the bridge');
    expect(next.children).toEqual([]);
    await next.flick();
    expect(await session.started[1].done).toBe(0);
    await soon(() => next.children.some(({ pid }) => pid === read('bridge.json').pid)).toBe(true);
    await soon(() => next.row.textContent()).toMatch(/each device\. $/);
  });
});
