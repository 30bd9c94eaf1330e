import { resolve } from 'node:path';
import { describeDownload, type HarnessListing } from '../../core/harness-protocol.ts';
import { harnessName, PI, UNRESTRICTED } from '../../core/harnesses.ts';
import type { Session } from '../../core/protocol.ts';
import { FLAG, type Call, type Command } from './command.ts';
import { withSession } from './reach.ts';
import { write } from './terminal.ts';

const USAGE = '[list | on ID [--default] | off ID | add ID [--default] -- COMMAND… | default ID | test ID]';

type Action = (call: Call, session: Session, id: string, command: string[]) => Promise<void>;

const turnOn: Action = async (call, session, id, words) => {
  // It starts in an empty folder, where a relative path leads nowhere.
  const isPath = (word: string, at: number) => (at === 0 ? /[\\/]/ : /^\.\.?[\\/]/).test(word);
  const command = words.length > 0 ? words.map((word, at) => (isPath(word, at) ? resolve(word) : word)) : undefined;
  const one = await session.request('turnOnHarness', { id, command, path: process.env.PATH });
  const isDefault = one.isDefault || call.flag('default');
  const lines = [
    `${one.name} is on for this device. It starts as: ${one.command}`,
    one.isLockedDown ? describeDownload(one) : UNRESTRICTED,
    isDefault
      ? await makeDefault(session, one.id)
      : `To use it, give an agent "harness: ${one.id}", or run "vaultroom harness default ${one.id}".`,
  ];
  call.print({ ...one, isDefault }, lines.filter((line) => line).join('\n'));
};

const ACTIONS = new Map<string, Action>(
  Object.entries({
    async list(call, session) {
      const { harnesses } = await session.request('harnesses', { path: process.env.PATH });
      const standard = harnesses.find(({ isDefault }) => isDefault)?.id ?? PI;
      const pi = row(PI, 'Pi', standard === PI ? 'on, default' : 'on', 'built in');
      call.print({ default: standard, harnesses }, [pi, ...harnesses.map(rowOf)].join('\n'));
    },
    on: turnOn,
    add: turnOn,
    async off(call, session, id) {
      await session.request('turnOffHarness', { id });
      call.print({ id }, `${harnessName(id)} is off on this device.`);
    },
    default: async (call, session, id) => call.print({ default: id }, await makeDefault(session, id)),
    async test(call, session, id) {
      session.subscribe((event) => {
        if (event.type === 'progress' && event.progress?.total === 0) write(process.stderr, `${event.task}…\n`);
      });
      const { milliseconds } = await session.request('testHarness', { id });
      call.print({ id, milliseconds }, `${harnessName(id)} answered in ${(milliseconds / 1000).toFixed(1)} s.`);
    },
  } satisfies Record<string, Action>),
);

export const harness: Command = {
  usage: USAGE,
  summary: 'Run agents on Claude Code, Codex, Gemini CLI, opencode or another ACP agent',
  details: `All of it holds for this device alone, and at once.

  list     what was found, what starts it and what that downloads
  on       let agents use claude, codex, gemini or opencode
  off      end its processes, and start no more
  add      turn on another ACP agent. Its own tools cannot be switched off
  default  use it for agents that name none, for decisions and for summaries; pi undoes that
  test     run one small turn, with nothing from the vault`,
  options: { default: FLAG },
  takesWords: true,
  async run(call) {
    const [verb = 'list', id, ...command] = call.words;
    const action = ACTIONS.get(verb);
    const fits = (id === undefined) === (verb === 'list') && command.length > 0 === (verb === 'add');
    if (!action || !fits || (call.flag('default') && action !== turnOn))
      throw new Error(`Usage: vaultroom harness ${USAGE}`);
    await withSession(call, {}, (session) => action(call, session, id?.toLowerCase() ?? '', command));
  },
};

async function makeDefault(session: Session, id: string): Promise<string> {
  const { others } = await session.request('setDefaultHarness', { id });
  const rest = others.length > 0 ? ` These keep the harness or model in their notes: ${others.join(', ')}.` : '';
  return `Agents that name no harness now use ${harnessName(id)}.${rest}`;
}

function rowOf({ id, name, state, isDefault, isLockedDown, command, downloadMegabytes, obstacle }: HarnessListing) {
  const remark = !isLockedDown
    ? ' (its own tools stay on)'
    : downloadMegabytes
      ? ` (downloads about ${downloadMegabytes} MB)`
      : '';
  const status = { on: isDefault ? 'on, default' : 'on', found: 'off', missing: 'missing' }[state];
  return row(id, name, status, obstacle ?? `${command}${remark}`);
}

function row(id: string, name: string, status: string, detail: string): string {
  return `${id.padEnd(9)} ${name.padEnd(12)} ${status.padEnd(12)} ${detail}`;
}
