// The inside of a documents thread. Each format's code is compiled when its first file comes.
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { Vault } from '../vault/vault.ts';
import type { Job, Outcome } from './lane.ts';
import { kindOf, type Part } from './part.ts';

export function serveExtractions(characterMaps: () => Promise<Record<string, string>>): void {
  async function extract({ vault, path }: Job): Promise<Part[]> {
    void characterMaps;
    const bytes = new Vault(vault).readBytes(path);
    if (kindOf(path) === 'canvas') return (await import('./canvas.ts')).readCanvas(bytes);
    throw new Error('Its format is not supported.');
  }

  const answer = (outcome: Outcome) => parentPort?.postMessage(outcome);
  parentPort?.on('message', (job: Job) => {
    extract(job).then(
      (parts) => answer({ parts }),
      (error) => answer({ failure: `${job.path} cannot be read. ${messageOf(error)}` }),
    );
  });
}
