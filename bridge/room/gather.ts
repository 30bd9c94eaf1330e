import { isSpeech } from '../../core/message.ts';
import { parentOf } from '../../core/paths.ts';
import type { Gate } from '../access/gate.ts';
import type { Memory } from '../memory/memory.ts';
import type { StoredMessage, Transcripts } from '../transcript/transcripts.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { walkAll } from '../vault/walk.ts';
import { imagesOf } from './images.ts';
import { PROMPT_MEMORIES, PROMPT_MESSAGES, type PromptParts } from './prompt.ts';

export interface Stores {
  vault: Vault;
  catalog: Catalog;
  transcripts: Transcripts;
  memory: Memory;
}

/** Reads what a prompt is made of, through the gate. */
export async function gatherPromptParts(
  { vault, catalog, transcripts, memory }: Stores,
  gate: Gate,
  message: StoredMessage,
): Promise<PromptParts> {
  const { agent, channel, config } = gate;
  const objects: { path: string; time: number }[] = [];
  walkAll(vault, channel.folder, {
    folder: (path) => gate.isObject(path),
    file: (path, { mtimeMs }) => gate.isObject(path) && objects.push({ path, time: mtimeMs }),
  });
  return {
    agent,
    agents: config.agents,
    channel,
    message,
    latest: transcripts.latest(parentOf(message.path), {
      limit: PROMPT_MESSAGES,
      keep: (other, path) => other.id !== message.id && isSpeech(other) && gate.isChat(path),
    }),
    memories: await memory.recall(gate, message.text, PROMPT_MEMORIES),
    objects: objects.sort((a, b) => b.time - a.time || (a.path < b.path ? -1 : 1)).map(({ path }) => path),
    ...(await imagesOf(message.text, gate, vault, catalog)),
  };
}
