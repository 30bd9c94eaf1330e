import { locate, PROGRAMS } from '../../scripts/programs.mjs';

/** The path of a program. Suites that lack theirs are skipped, except under CI=true, where that is a failure. */
export function findProgram(name) {
  const found = locate(PROGRAMS[name] ?? [name]);
  if (!found && process.env.CI === 'true') throw new Error(`${name} is missing, and CI=true allows no skips.`);
  return found;
}

export function findChromium() {
  return findProgram('chromium');
}
