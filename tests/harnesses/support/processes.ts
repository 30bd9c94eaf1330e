import { readdirSync, readFileSync } from 'node:fs';

/** Empty once the process has gone. */
function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The ids of the living processes that have this HOME. Each test has its own, so they are all the test's. */
export function processesAt(home) {
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && read(pid, 'environ').split('\0').includes(`HOME=${home}`))
    .map(Number);
}

export const environmentOf = (pid) => read(pid, 'environ');
