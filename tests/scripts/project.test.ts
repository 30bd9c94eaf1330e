import { readFileSync } from 'node:fs';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { checkPluginSize } from '../../scripts/plugin-size.mjs';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('the build fails when main.js reaches 5,000,000 bytes', () => {
  expect(() => checkPluginSize(4_999_999)).not.toThrow();
  expect(() => checkPluginSize(5_000_000)).toThrow('must stay under 5000000');
});

test('versions are exact and agree, and the lockfile names no registry', () => {
  const { version, devDependencies } = JSON.parse(read('package.json'));
  expect(JSON.parse(read('manifest.json')).version).toBe(version);
  expect(Object.values(devDependencies).filter((range) => !/^\d+\.\d+\.\d+$/.test(range))).toEqual([]);
  expect(read('package-lock.json')).not.toContain('"resolved"');
});

test.each([
  ['bridge/memory/a.ts', "import '../room/room.ts';"],
  ['bridge/vault/a.ts', "void import('../device/device.ts');"],
  ['bridge/room/a.ts', "import 'node:fs';"],
  ['bridge/search/a.ts', "import 'gray-matter';"],
  ['bridge/cli/a.ts', "import '../../plugin/ui/host.ts';"],
])('the linter refuses, in %s, %s', async (filePath, code) => {
  const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual([expect.stringMatching(/^no-restricted-/)]);
});
