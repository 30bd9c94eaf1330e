import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

/** The folders of one process of a harness. `root` holds the other two. */
export interface RunFolder {
  root: string;
  scratch: string;
  cwd: string;
}

/** Makes one beside the harness's lasting `home`. */
export function makeRunFolder(home: string): RunFolder {
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  const root = fs.mkdtempSync(join(dirname(home), 'run-'));
  const [scratch, cwd] = [join(root, 'scratch'), join(root, 'empty')];
  for (const folder of [scratch, cwd]) fs.mkdirSync(folder);
  return { root, scratch, cwd };
}

/** Links, such as one to the person's login, are not followed. It never rejects. */
export function removeRunFolder(root: string): Promise<void> {
  return fs.promises.rm(root, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
}
