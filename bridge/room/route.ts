import type { Message } from '../../core/message.ts';
import type { Agent, Channel } from '../../core/notes.ts';
import { fold } from '../../core/paths.ts';
import { outsideCode } from '../../core/code-spans.ts';

/** Scripts that put no space after a name. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const WORD = /[\p{L}\p{M}\p{N}_]/u;

/**
 * Who answers a message, among a channel's agents: those that it mentions; else the only one that carries one of its
 * tags; else the first. A channel in mode `mention` stops after the first rule.
 */
export function routeMessage({ text, meta }: Message, mode: Channel['mode'], agents: Agent[]): Agent[] {
  const prose = fold(outsideCode(text));
  const mentioned = mentionedIn(prose, agents);
  if (mentioned.length > 0 || mode === 'mention') return mentioned;

  const written = [...prose.matchAll(/(?<!\S)#([\p{L}\p{M}\p{N}_/-]+)/gu)].map(([, tag = '']) => tag);
  const tags = new Set([...written, ...(meta.tags ?? []).map(fold)]);
  const working = agents.filter(({ fault }) => !fault);
  const tagged = working.filter((agent) => agent.tags.some((tag) => tags.has(fold(tag))));
  // With none working, the first broken one is asked, so that the person sees what is wrong with it.
  return tagged.length === 1 ? tagged : (working.length > 0 ? working : agents).slice(0, 1);
}

function mentionedIn(prose: string, agents: Agent[]): Agent[] {
  // The longest name wins, so that `@Ada Lee` does not also call Ada; and of a note and its broken copy, the note.
  const names = agents
    .flatMap((agent) => [agent.id, agent.name].map((name) => ({ agent, name: fold(name) })))
    .sort((a, b) => b.name.length - a.name.length || Number(!b.agent.fault) - Number(!a.agent.fault));
  const continuesWord = (character = '') => WORD.test(character) && !UNSPACED.test(character);
  const found = new Set<Agent>();
  for (let at = prose.indexOf('@'); at >= 0; at = prose.indexOf('@', at + 1)) {
    if (continuesWord(prose[at - 1]) || prose[at - 1] === '/') continue;
    const match = names.find(({ name }) => {
      const end = at + 1 + name.length;
      return prose.startsWith(name, at + 1) && !continuesWord(prose[prose[end] === '-' ? end + 1 : end]);
    });
    if (match) found.add(match.agent);
  }
  return [...found];
}
