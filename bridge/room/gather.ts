import { splitContext } from '../../core/context.ts';
import { isSpeech, type Message } from '../../core/message.ts';
import { parentOf } from '../../core/paths.ts';
import type { Gate } from '../access/gate.ts';
import { agentsOf } from '../../core/room/members.ts';
import type { Memory } from '../memory/memory.ts';
import { skillsOnOffer } from '../skills/skill-text.ts';
import { latestWithin, sizeOf } from '../tools/material.ts';
import type { StoredMessage, Transcripts } from '../transcript/transcripts.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { walkAll } from '../vault/walk.ts';
import { showCalledSkill } from './called-skill.ts';
import { isReturned } from './chain.ts';
import { imagesOf } from './images.ts';
import { CONTEXT_MESSAGES, linkedNotes } from './linked-notes.ts';
import { EARLIER_MESSAGE_LENGTH, PROMPT_MEMORIES, PROMPT_MESSAGES, type PromptParts } from './prompt.ts';
import { PILE, type Summaries } from './summary/summaries.ts';

/** With the latest messages, those past the summary take so many characters: a pile, and what comes while it is summed up. */
const UNREACHED_SIZE = PILE + 1000;
const UNREACHED_MESSAGES = 70;
const SIBLINGS = 20;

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
  summaries: Summaries,
): Promise<PromptParts> {
  const { agent, channel, config } = gate;
  const objects: { path: string; time: number }[] = [];
  walkAll(vault, channel.folder, {
    folder: (path) => gate.isObject(path),
    file: (path, { mtimeMs }) => gate.isObject(path) && objects.push({ path, time: mtimeMs }),
  });
  const chat = parentOf(message.path);
  const summary = summaries.current(gate, chat);
  const isSibling = (other: Message, path: string) =>
    isReturned(other) && other.meta.re === message.meta.re && gate.isChat(path);
  const answers = isReturned(message)
    ? transcripts.latest(chat, {
        after: message.meta.re ?? message.id,
        before: message.id,
        limit: SIBLINGS,
        keep: isSibling,
      })
    : [];
  const shown = new Set([message, ...answers].map(({ id }) => id));
  const keep = (other: Message, path: string) => !shown.has(other.id) && isSpeech(other) && gate.isChat(path);
  const latest = transcripts.latest(chat, { limit: PROMPT_MESSAGES, keep });
  const range = { after: summary?.through, before: latest[0]?.id, limit: UNREACHED_MESSAGES, keep };
  const room = latest.reduce((left, other) => left - sizeOf(other, EARLIER_MESSAGE_LENGTH), UNREACHED_SIZE);
  const opened = transcripts
    .latest(chat, { before: message.id, limit: CONTEXT_MESSAGES, keep })
    .findLast(({ kind, text }) => kind === 'person' && splitContext(text).link);
  const linked = await linkedNotes(message, opened, gate, { vault, catalog });
  // A selection's images are left out: there may be more of them than a message can have.
  const { own, link = '' } = splitContext(message.text);
  const { images, remarks } = await imagesOf(`${own}\n${link}`, gate, vault, catalog);
  return {
    agent,
    agents: config.agents,
    colleagues: agentsOf(config, channel).filter((other) => other !== agent && !other.fault),
    channel,
    message,
    summary: summary?.text,
    unreached: latestWithin(transcripts.latest(chat, range), room, EARLIER_MESSAGE_LENGTH),
    latest,
    answers,
    now: Date.now(),
    memories: await memory.recall(gate, message.text, PROMPT_MEMORIES),
    objects: objects.sort((a, b) => b.time - a.time || (a.path < b.path ? -1 : 1)).map(({ path }) => path),
    notes: linked.notes,
    images,
    remarks: [...remarks, ...linked.remarks],
    skills: skillsOnOffer(vault, gate, message),
    calledSkill: showCalledSkill(vault, gate, message),
  };
}
