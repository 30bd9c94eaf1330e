import type { SettingDefinition, SettingDefinitionPage } from 'obsidian';
import { describeDownload, type HarnessListing } from '../../../../core/harness-protocol.ts';
import { harnessName, LOCKED_DOWN, PI, UNRESTRICTED } from '../../../../core/harnesses.ts';
import { askToConfirm, openForm } from '../dialogs.ts';
import { buttonRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

export function harnessesPage(state: SettingsState): SettingDefinitionPage {
  const all = state.harnesses.value?.harnesses ?? [];
  const on = all.filter((one) => one.state === 'on');
  const standard = state.online?.room.harness ?? PI;
  const choose = (id: string) => state.request('setDefaultHarness', { id });
  return {
    type: 'page',
    name: 'Harnesses',
    desc: 'Run agents on Claude Code, Codex, Gemini CLI or opencode, with your subscription.',
    displayValue: harnessName(standard),
    status: on.some(({ obstacle }) => obstacle) ? 'warning' : null,
    items: [
      {
        name: 'Default harness',
        desc:
          state.harnesses.store.value.error ??
          'For agents that name none, and for decisions and summaries. Set on each device.',
        aliases: ['subscription', 'ACP'],
        control: {
          type: 'dropdown',
          key: state.bind('harness', standard, choose),
          options: { [PI]: 'Pi (built in)', ...Object.fromEntries(on.map(({ id, name }) => [id, name])) },
        },
      },
      { type: 'group', heading: 'On this device', items: [...all.flatMap((one) => rowsOf(state, one)), addRow(state)] },
    ],
  };
}

/** The choices of an agent's dropdown. One that is off here may be on elsewhere. */
export function harnessOptions(state: SettingsState): Record<string, string> {
  const listed = (state.harnesses.value?.harnesses ?? []).map(({ id, name, state: now }): [string, string] => [
    id,
    now === 'on' ? name : `${name} (off here)`,
  ]);
  return { '': 'The device’s default', [PI]: harnessName(PI), ...Object.fromEntries(listed) };
}

function rowsOf(state: SettingsState, harness: HarnessListing): SettingDefinition[] {
  const { id, name, command, obstacle, isLockedDown } = harness;
  if (harness.state === 'missing')
    return [
      buttonRow(state, { name, desc: obstacle ?? '', label: 'Look again', run: () => state.harnesses.refresh() }),
    ];
  if (harness.state === 'found') {
    const text = `On this device, Vaultroom will start: ${command}\n\n${describeDownload(harness)} ${LOCKED_DOWN}`;
    const run = async () => {
      if (await askToConfirm(state.app, { title: `Turn on ${name}?`, text, action: 'Turn on' }))
        await state.request('turnOnHarness', { id });
    };
    return [buttonRow(state, { name, desc: 'Found, and off.', label: 'Turn on', run })];
  }
  return [
    buttonRow(state, {
      name,
      desc: obstacle ?? `On. ${isLockedDown ? '' : `${UNRESTRICTED} `}It starts as: ${command}`,
      label: isLockedDown ? 'Turn off' : 'Remove',
      run: async () => void (await state.request('turnOffHarness', { id })),
    }),
    buttonRow(state, {
      name: `Test ${name}`,
      desc: `Runs one small turn, with nothing from the vault. ${describeDownload(harness)}`.trim(),
      label: 'Test',
      async run() {
        const { milliseconds } = await state.request('testHarness', { id });
        return `${name} answered in ${(milliseconds / 1000).toFixed(1)} s.`;
      },
    }),
  ];
}

function addRow(state: SettingsState): SettingDefinition {
  const form = {
    title: 'Add an ACP agent',
    action: 'Add',
    fields: [
      { name: 'Id', desc: 'What an agent’s harness property calls it.' },
      { name: 'Command', desc: `Put quotation marks around a part with spaces. ${UNRESTRICTED}` },
    ],
    submit: ([id = '', line = '']: string[]) => state.request('turnOnHarness', { id, command: wordsOf(line) }),
  };
  return buttonRow(state, {
    name: 'Another ACP agent',
    desc: 'Added by its command. Its own tools cannot be switched off.',
    label: 'Add',
    run: async () => openForm(state.app, form),
  });
}

/** No shell is involved, so a backslash is part of a path. */
function wordsOf(line: string): string[] {
  return (line.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replaceAll('"', ''));
}
