import { Notice, type SettingDefinitionRender } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import type { Remote, SettingsState } from './state.ts';

const POLL_MS = 2000;

/** An error as a sentence for under a field, which needs no property's name before it. */
export function faultOf(error: unknown): string {
  const text = messageOf(error).replace(/^(name|role|memoryDir|memoryRoot): /, '');
  const sentence = text.replace(/^is missing; add it/, 'cannot be empty').replace(/^(must|cannot) /, 'This $&');
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** Runs what a click asked for. A text that it gives, or its failure, becomes a notice. */
export function attempt(task: () => Promise<string | void>): void {
  task().then(
    (text) => text && new Notice(text),
    (error: unknown) => new Notice(messageOf(error)),
  );
}

interface ButtonRow {
  name: string;
  desc: string;
  label: string;
  isDestructive?: boolean;
  /** A text that it gives takes the place of `desc`. */
  run: () => Promise<string | void>;
}

export function buttonRow({ name, desc, label, isDestructive, run }: ButtonRow): SettingDefinitionRender {
  return {
    name,
    desc,
    render(setting) {
      let isBusy = false;
      setting.descEl.ariaLive = 'polite';
      setting.addButton((button) => {
        if (isDestructive) button.setDestructive();
        button.setButtonText(label).onClick(async () => {
          if (isBusy) return;
          isBusy = true;
          button.buttonEl.addClass('mod-loading');
          setting.setDesc(desc).setErrorMessage(null);
          await run().then(
            (text) => void setting.setDesc(text || desc),
            (error: unknown) => void setting.setErrorMessage(faultOf(error)),
          );
          button.buttonEl.removeClass('mod-loading');
          isBusy = false;
        });
      });
    },
  };
}

/** Says how something stands. It is asked for only while this row is drawn; with `polls`, again and again. */
export function statusRow<Value>(
  name: string,
  remote: Remote<Value>,
  describe: (value: Value) => string,
  { polls = false } = {},
): SettingDefinitionRender {
  return {
    name,
    searchable: false,
    render(setting) {
      const unfollow = remote.store.follow(({ value, error }) => {
        setting.setDesc(error ?? (value === undefined ? 'Looking…' : describe(value)));
      });
      const unwatch = remote.watch();
      // The timer ends with the row's window, where this row's clean-up may not run.
      const { win } = setting.settingEl;
      const timer = polls ? win.setInterval(() => void remote.refresh(), POLL_MS) : undefined;
      return () => {
        unfollow();
        unwatch();
        win.clearInterval(timer);
      };
    },
  };
}

export function openNoteRow({ app }: SettingsState, name: string, desc: string, path: string): SettingDefinitionRender {
  return buttonRow({
    name,
    desc,
    label: 'Open note',
    async run() {
      const file = app.vault.getFileByPath(path);
      if (!file) throw new Error(`Obsidian has no note ${path}.`);
      await app.workspace.getLeaf('tab').openFile(file);
      return `${desc} It is open in a new tab.`;
    },
  });
}
