import * as z from 'zod';
import type { CallParams, CallResult } from '../../../core/plugin-calls.ts';
import { narrowIndex, type DataviewIndex } from './dataview-index.ts';

/** Which parts of its index Dataview reads, and that it reads nothing else, is known for these versions. */
const VERSIONS = /^0\.5\./;

interface DataviewApi {
  index: DataviewIndex;
  version: { current: string };
  queryMarkdown(query: string, origin: string, settings: { allowHtml: boolean }): Promise<unknown>;
}

declare global {
  interface Window {
    /** Dataview sets it while it is enabled. */
    DataviewAPI?: DataviewApi;
  }
}

const outcome = z.union([
  z.object({ successful: z.literal(true), value: z.string() }),
  z.object({ error: z.string() }),
]);

/**
 * Runs a query on Dataview's own engine, over an index that holds only the readable files. So no filter, total or
 * link can tell of the others. The query language has no way to run JavaScript.
 */
export async function runDataview(
  api: DataviewApi | undefined,
  { query, origin = '', readable }: CallParams<'dataview'>,
): Promise<CallResult<'dataview'>> {
  if (!api) throw new Error('The Dataview plugin is not enabled. list_notes finds notes by folder, tag or property.');
  const run = async (text: string, index: DataviewIndex) => {
    const narrowed: unknown = Object.create(api, { index: { value: index } });
    return outcome.parse(await api.queryMarkdown.call(narrowed, text, origin, { allowHtml: false }));
  };

  // An engine that passes over the index that it is given would read the whole vault.
  let isHeeded = false;
  const empty = narrowIndex(api.index, new Set());
  const pages = { get: () => void (isHeeded = true) };
  if (VERSIONS.test(api.version.current)) await run('LIST FROM #vaultroom', { ...empty, pages });
  if (!isHeeded) throw new Error(`Dataview ${api.version.current} cannot be kept to the notes that you may read.`);
  if (!api.index.initialized) throw new Error('Dataview is still reading the vault. Try again shortly.');

  const result = await run(query, narrowIndex(api.index, new Set(readable)));
  if ('error' in result) throw new Error(`Dataview: ${result.error}`);
  return { markdown: result.value };
}
