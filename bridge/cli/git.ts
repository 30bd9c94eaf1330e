import { localInstant } from '../../core/layout.ts';
import { GIT_MODES } from '../../core/protocol.ts';
import type { Command } from './command.ts';
import { withSession } from './reach.ts';

export const git: Command = {
  usage: '[off | commit | sync]',
  summary: 'Have this device commit each turn, and pull and push; or show how that stands',
  details: `  off     never run git (the default)
  commit  commit each turn's own files, with the agent as author. Your work stays as it is.
  sync    also pull and push the branch: once now, and then while a bridge runs`,
  takesWords: true,
  async run(call) {
    const word = call.words.join(' ').toLowerCase();
    const mode = GIT_MODES.find((known) => known === word);
    if (word !== '' && !mode) throw new Error(`"${word}" is no mode. Give off, commit or sync.`);
    const state = await withSession(call, { writes: !!mode }, (session) => session.request('git', { mode }));
    const lines = [
      `Git: ${state.mode}`,
      state.waiting > 0 && `Still to commit: ${state.waiting}`,
      state.syncedAt !== undefined && `Last synced: ${localInstant(state.syncedAt)}`,
    ];
    call.print(state, lines.filter((line) => line).join('\n'));
    if (state.problem) throw new Error(state.problem);
  },
};
