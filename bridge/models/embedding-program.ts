// The process that runs a local model. See embedding-process.ts.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { habitsOf } from './embedder.ts';
import { localModelSchema, orderSchema, type LocalModel, type Order, type Reply } from './embedding-process.ts';
import TRANSFORMERS from './transformers.json' with { type: 'json' };

const MEGABYTE = 1e6;

type Extract = (text: string, options: { pooling: string }) => Promise<{ data: ArrayLike<number> }>;

/** What we use of Transformers.js, which is not there when this is compiled. */
interface Transformers {
  env: Record<string, unknown>;
  pipeline(task: 'feature-extraction', model: string, options: Record<string, unknown>): Promise<Extract>;
}

const downloadSchema = z.object({ file: z.string().includes('.onnx'), loaded: z.number(), total: z.number() });

const reply = (message: Reply) => process.send?.(message);

/** Answers orders until the bridge goes away. */
export async function serveEmbeddings(argument: string): Promise<void> {
  const local = localModelSchema.parse(JSON.parse(argument));
  const orders: (Order & { vectors: Float32Array<ArrayBuffer>[] })[] = [];
  let wake: (() => void) | undefined;
  // ONNX Runtime can abort in its exit handlers, and nothing here needs saving.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.on('message', (message) => {
    orders.push({ ...orderSchema.parse(message), vectors: [] });
    wake?.();
  });
  try {
    const extract = await load(local);
    const { pooling } = habitsOf(local.model);
    // A text at a time: on a processor that is faster than a padded batch, and a query waits for one text at most.
    for (; ; await setImmediate()) {
      const order = orders.find(({ urgent }) => urgent) ?? orders[0];
      const text = order?.texts[order.vectors.length];
      if (!order) await new Promise<void>((resolve) => (wake = resolve));
      else if (text !== undefined) order.vectors.push(Float32Array.from((await extract(text, { pooling })).data));
      else {
        orders.splice(orders.indexOf(order), 1);
        reply({ id: order.id, vectors: order.vectors });
      }
    }
  } catch (error) {
    reply({ error: explain(local, oneLine(messageOf(error), 300).replace(/\.$/, '')) });
  }
}

async function load({ model, downloads }: LocalModel): Promise<Extract> {
  const require: (name: string) => Transformers = createRequire(`${downloads}/`);
  const transformers = require(TRANSFORMERS.name);
  let isDownloading = false;
  Object.assign(transformers.env, {
    cacheDir: join(downloads, 'models'),
    allowRemoteModels: !isAbsolute(model),
    remoteHost: process.env.HF_ENDPOINT || transformers.env.remoteHost,
    fetch: (...request: Parameters<typeof fetch>) => ((isDownloading = true), fetch(...request)),
  });
  let shown = -1;
  const onProgress = (event: unknown) => {
    const { data } = downloadSchema.safeParse(event);
    if (!isDownloading || !data || shown === (shown = Math.round(data.loaded / MEGABYTE))) return;
    reply({ download: { done: shown, total: Math.round(data.total / MEGABYTE) } });
  };
  const attempt = (dtype: string, offline: boolean) =>
    transformers.pipeline('feature-extraction', model, {
      dtype,
      local_files_only: offline,
      progress_callback: offline ? undefined : onProgress,
      session_options: { intraOpNumThreads: Math.ceil(availableParallelism() / 2) },
    });
  // 8-bit weights are twice as fast, but not every model has them. The hub is asked only when neither kind is here.
  const loaded = attempt('q8', true).catch(() => attempt('fp32', true));
  if (isAbsolute(model)) return loaded;
  return loaded
    .catch(() => attempt('q8', false))
    .catch(() => attempt('fp32', false))
    .finally(() => reply({}));
}

function explain({ model, downloads }: LocalModel, cause: string): string {
  const fix = isAbsolute(model)
    ? 'The folder needs config.json, tokenizer.json, tokenizer_config.json and onnx/model.onnx.'
    : `Check the connection, and that the hub has it with ONNX weights. If its download is damaged, delete ${join(downloads, 'models', model)}.`;
  return `${model} could not be run: ${cause}. ${fix}`;
}
