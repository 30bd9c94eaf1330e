import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of a program on PATH. Suites that lack theirs are skipped, except under CI=true, where that is a failure. */
export function findProgram(...names) {
  const found = names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .flatMap((path) => [path, `${path}.exe`])
    .find((path) => existsSync(path));
  if (!found && process.env.CI === 'true') throw new Error(`${names[0]} is missing, and CI=true allows no skips.`);
  return found;
}

export function findChromium() {
  return process.env.VAULTROOM_TEST_CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
}
