// The inside of a documents thread. Each format's code is compiled when its first file comes.
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { Vault } from '../vault/vault.ts';
import { characterMaps, type PackedMaps } from './character-maps.ts';
import type { Job, Outcome } from './lane.ts';
import { kindOf, lengthOf, type Part } from './part.ts';

export function serveExtractions(loadMaps: () => Promise<PackedMaps>): void {
  const maps = characterMaps(loadMaps);
  const readers = {
    pdf: async (bytes: Buffer, page?: number) => (await import('./pdf.ts')).readPdf(bytes, maps, page),
    xlsx: async (bytes: Buffer) => (await import('./xlsx.ts')).readXlsx(bytes),
    docx: async (bytes: Buffer) => (await import('./docx.ts')).readDocx(bytes),
    canvas: async (bytes: Buffer) => (await import('./canvas.ts')).readCanvas(bytes),
  };

  async function extract({ vault, path, page }: Job): Promise<Part[]> {
    const kind = kindOf(path);
    if (!kind) throw new Error('It is not a PDF, .xlsx, .docx or canvas.');
    const bytes = new Vault(vault).readBytes(path);
    if (bytes.length === 0 && kind !== 'canvas') throw new Error('It is empty (0 bytes). Copy or download it again.');
    const parts = await readers[kind](bytes, page);
    checkLimit('EXTRACTED_CHARACTERS', lengthOf(parts), 'Its text', 'Split the file.');
    return parts;
  }

  const answer = (outcome: Outcome) => parentPort?.postMessage(outcome);
  parentPort?.on('message', (job: Job) => {
    extract(job).then(
      (parts) => answer({ parts }),
      (error) => answer({ failure: `${job.path} cannot be read. ${messageOf(error)}` }),
    );
  });
}
