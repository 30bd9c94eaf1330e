import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { launchdPlist, systemdUnit, windowsTask } from '../../bridge/device/service/definitions.ts';
import { keptVariables, lastingNode, lastingPath } from '../../bridge/device/service/environment.ts';
import { managerFor, serviceName, whyUnavailable } from '../../bridge/device/service/managers.ts';
import { deviceFolder } from '../../core/device-folder.ts';
import { scratchFolder } from '../support/folders.ts';
import { findProgram } from '../support/programs.ts';
import { ANALYZE, verifyUnit } from '../support/systemd.ts';

const PYTHON = findProgram('python3');
const ODD = `/home/Zoë O'Neil/"R&D" <笔记> 100%h $HOME \${HOME} \\n ; #`;
const LAUNCH = { name: 'vaultroom-notes-1', node: `${ODD}/node`, program: `${ODD}/service.mjs` };
const COMMAND = [LAUNCH.node, LAUNCH.program, '--service'];

const python = (code, input) => JSON.parse(execFileSync(PYTHON, ['-c', code], { input, encoding: 'utf8' }));

test.skipIf(!ANALYZE)('systemd accepts the unit, and reads odd paths back as they were', () => {
  const file = join(scratchFolder({ 'a.service': systemdUnit(LAUNCH) }), 'a.service');
  const command = ['/bin/sh', '-c', 'exec "$0" "$@"', ...COMMAND];
  expect(verifyUnit(file)).toEqual({ status: 0, stderr: '', command });
});

test.skipIf(!PYTHON)('plistlib reads odd paths back as they were', () => {
  const code = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  expect(python(code, launchdPlist(LAUNCH))).toMatchObject({
    Label: LAUNCH.name,
    ProgramArguments: COMMAND,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });
});

test.skipIf(!PYTHON)('the task is UTF-16 XML for one user, with no window, time limit or need of mains', () => {
  const machine = { platform: 'win32', home: 'C:\\Users\\Zoë', env: { USERDOMAIN: 'R&D' } };
  const [node, program] = ['C:\\Program Files\\100% $x\\node.exe', "C:\\O'Neil & 笔记 5%\\service.mjs"];
  const bytes = managerFor(machine, { uid: -1, username: 'Zoë' }, 'notes-1').define({ ...LAUNCH, node, program });
  const code = `import json, sys, xml.etree.ElementTree as x
print(json.dumps({e.tag.split('}')[1]: e.text for e in x.parse(sys.stdin.buffer).iter()}))`;
  expect(python(code, bytes)).toMatchObject({
    UserId: 'R&D\\Zoë',
    Arguments: `--headless "${node}" "${program}" --service`,
    ExecutionTimeLimit: 'PT0S',
    DisallowStartIfOnBatteries: 'false',
    StopIfGoingOnBatteries: 'false',
  });
});

test('a path that a manager would misread is refused', () => {
  for (const define of [systemdUnit, launchdPlist, windowsTask])
    expect(() => define({ ...LAUNCH, node: '/a\nExecStart=b' }, 'me')).toThrow('control character');
  expect(() => windowsTask({ ...LAUNCH, node: 'C:\\%TEMP%\\node.exe' }, 'me')).toThrow('as a variable');
});

test('each vault has its own plain name', () => {
  const machine = { platform: 'linux', home: '/h', env: {} };
  const names = ['/a/笔记 Zoë', '/b/笔记 Zoë', `/${'x'.repeat(250)}`].map((at) =>
    serviceName(deviceFolder(machine, at)),
  );
  expect(new Set(names).size).toBe(3);
  for (const name of names) expect(name).toMatch(/^vaultroom-[a-z0-9-]{1,60}$/);
});

test.each([
  [{}, 'vaultroom serve'],
  [{ WSL_DISTRO_NAME: 'Ubuntu' }, 'systemd=true'],
  [{ FLATPAK_ID: 'md.obsidian.Obsidian' }, 'in a terminal'],
])('with no manager, %j is told what to do', (env, fix) => {
  expect(whyUnavailable({ platform: 'linux', home: '/h', env })).toContain(fix);
});

test("keys stay with their addresses, and other programs' secrets stay behind", () => {
  const kept = { GROQ_API_KEY: 'g', OPENAI_API_KEY: 'o', OPENAI_BASE_URL: 'http://a', https_proxy: 'http://p' };
  const left = { STRIPE_API_KEY: 's', ANTHROPIC_OAUTH_TOKEN: 't', VAULTROOM_MODEL: ' ' };
  expect(keptVariables({ ...kept, ...left }, ['GROQ_API_KEY'])).toEqual(kept);
});

test.skipIf(process.platform === 'win32')('Node and PATH are named by what outlasts an upgrade and a shell', () => {
  const folder = scratchFolder({ 'Cellar/24.1/node': '', 'bin/git': '', 'fnm_multishells/7/x': '' });
  const [cellar, bin, shell] = ['Cellar/24.1', 'bin', 'fnm_multishells/7'].map((path) => join(folder, path));
  for (const at of [bin, shell]) symlinkSync(join(cellar, 'node'), join(at, 'node'));
  const env = { PATH: ['/x/_npx/1/node_modules/.bin', '.', shell, bin].join(delimiter) };
  expect(lastingNode(env, join(cellar, 'node'))).toBe(join(bin, 'node'));
  expect(lastingPath(env, join(bin, 'node'))).toBe(bin);
});
