// The bridge's side of a local model. Inference runs in a process of its own: there it holds no event loop of ours, a
// crash in native code costs nothing else, and ONNX Runtime reads the variable that turns its telemetry off.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import type { Progress } from '../../core/protocol.ts';
import type { Embedder } from './embedder.ts';

export const orderSchema = z.object({ id: z.number(), texts: z.array(z.string()), urgent: z.boolean() });
export type Order = z.infer<typeof orderSchema>;

const replySchema = z.union([
  z.object({ id: z.number(), vectors: z.array(z.instanceof(Float32Array)) }),
  z.object({ error: z.string() }),
  z.object({ download: z.object({ done: z.number(), total: z.number() }).optional() }),
]);
export type Reply = z.infer<typeof replySchema>;

export const localModelSchema = z.object({
  /** A hub name, or a folder's absolute path. */
  model: z.string(),
  /** Where Transformers.js is installed, and where it keeps what it downloads. */
  downloads: z.string(),
});
export type LocalModel = z.infer<typeof localModelSchema>;

/** Starts the process on first use, and again after it has failed. `onDownload` gets megabytes, then undefined. */
export function processEmbedder(
  model: LocalModel,
  env: NodeJS.ProcessEnv,
  onDownload: (progress: Progress | undefined) => void,
): Embedder {
  const waiting = new Map<number, { resolve(vectors: Float32Array[]): void; reject(error: Error): void }>();
  let child: ChildProcess | undefined;
  let nextId = 0;

  function stop(reason: string): void {
    child?.removeAllListeners('message').removeAllListeners('close').kill('SIGKILL');
    child = undefined;
    for (const order of waiting.values()) order.reject(new Error(reason));
    onDownload(undefined);
  }

  function start(): ChildProcess {
    const started = fork(fileURLToPath(import.meta.url), ['--embed', JSON.stringify(model)], {
      env: { ...env, ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // A failed start or send is followed by `close`.
    started.on('error', () => undefined);
    started.on('close', (code, signal) => stop(`The process that runs ${model.model} ended (${signal ?? code}).`));
    return started.on('message', (message) => {
      const reply = replySchema.parse(message);
      if ('vectors' in reply) waiting.get(reply.id)?.resolve(reply.vectors);
      else if ('error' in reply) stop(reply.error);
      else onDownload(reply.download);
    });
  }

  return {
    async embed(texts, { urgent, signal }) {
      signal.throwIfAborted();
      const order: Order = { id: nextId++, texts, urgent };
      const settled = new AbortController();
      try {
        return await new Promise((resolve, reject) => {
          waiting.set(order.id, { resolve, reject });
          once(signal, 'abort', settled).then(() => reject(new Error('Embedding was stopped.')), reject);
          (child ??= start()).send(order);
        });
      } finally {
        waiting.delete(order.id);
        settled.abort();
      }
    },
    close: () => stop('Embedding was stopped.'),
  };
}
