// Obsidian's own text control stores each change as it is made. Half a path or a model's name must never reach a
// note, so this row saves when the person leaves the field or presses Enter.
import { Notice, type Setting, type SettingDefinitionRender } from 'obsidian';
import { askToConfirm, type Question } from './dialogs.ts';
import { faultOf } from './rows.ts';
import type { SettingsState } from './state.ts';
import { Suggest } from './suggest.ts';

export interface TextLook {
  name: string;
  desc: string;
  placeholder?: string;
  aliases?: string[];
  /** Makes it a text area. */
  lines?: number;
  choices?: () => string[];
  /** For a change that moves files: it is saved only by a button with this label, and after the question. */
  confirm?: { label: string; ask: (to: string) => Question };
  /** Called when the row is drawn. What it returns is called when the row goes. */
  onDrawn?: () => () => void;
}

interface TextRow extends TextLook {
  key: string;
  /** Undefined when it cannot be known. */
  read: () => string | undefined;
  /** `from` is what the field held when the typing began. */
  save: (to: string, from: string) => Promise<unknown>;
}

export function textRow(state: SettingsState, row: TextRow): SettingDefinitionRender {
  const { name, desc, aliases, placeholder = '', lines } = row;
  return {
    name,
    desc,
    aliases,
    render(setting) {
      let end = () => {};
      const attach = ({ inputEl }: { inputEl: HTMLInputElement | HTMLTextAreaElement }) => {
        Object.assign(inputEl, { placeholder, ariaLabel: name, dir: 'auto' }, lines ? { rows: lines } : {});
        end = runField(state, row, setting, inputEl);
      };
      if (lines) setting.setClass('vr-setting-area').addTextArea(attach);
      else setting.addText(attach);
      const left = row.onDrawn?.();
      return () => {
        end();
        left?.();
      };
    },
  };
}

function runField(state: SettingsState, row: TextRow, setting: Setting, input: HTMLInputElement | HTMLTextAreaElement) {
  const { drafts } = state;
  const { key, confirm } = row;
  let shown = '';
  let saving = Promise.resolve();
  let undo: HTMLElement | undefined;

  const show = () => {
    const draft = drafts.get(key);
    const stored = row.read();
    shown = stored ?? '';
    if (input.value !== (draft?.to ?? shown)) input.value = draft?.to ?? shown;
    input.disabled = stored === undefined && !draft;
    input.ariaInvalid = String(draft?.error !== undefined);
    setting.setErrorMessage(draft?.error ?? null);
    undo?.toggle(draft?.error !== undefined);
  };
  const note = () => void drafts.set(key, { from: shown, ...drafts.get(key), to: input.value });

  const save = async () => {
    const draft = drafts.get(key);
    if (!draft) return;
    const to = draft.to.trim();
    try {
      if (to !== draft.from) {
        if (confirm && !(await askToConfirm(state.app, confirm.ask(to)))) return;
        await row.save(to, draft.from);
        await state.settings.refresh();
      }
      // The person may have typed on meanwhile.
      const latest = drafts.get(key);
      if (latest && latest.to !== draft.to) drafts.set(key, { from: row.read() ?? to, to: latest.to });
      else drafts.delete(key);
    } catch (error) {
      drafts.set(key, { ...draft, ...drafts.get(key), error: faultOf(error) });
      if (!input.isConnected && !draft.error) new Notice(`${row.name} was not saved. ${faultOf(error)}`);
    }
    state.changes.set({});
  };
  const commit = () => void (saving = saving.then(save));
  const leave = () => (confirm ? undefined : commit());

  input.addEventListener('input', note);
  input.addEventListener('blur', leave);
  if (input.instanceOf(HTMLInputElement)) {
    input.addEventListener('keydown', (press) => {
      if (press.key === 'Enter' && !press.isComposing && !press.defaultPrevented) commit();
    });
    if (row.choices) {
      new Suggest(state.app, input, row.choices, () => {
        note();
        leave();
      });
    }
  }
  if (confirm) setting.addButton((button) => button.setButtonText(confirm.label).onClick(commit));
  setting.addExtraButton((button) => {
    undo = button.extraSettingsEl;
    button.setIcon('rotate-ccw').setTooltip('Show the saved value');
    button.onClick(() => {
      drafts.delete(key);
      show();
    });
  });
  const unfollow = state.changes.follow(show);
  return () => {
    unfollow();
    if (state.isRedrawing) return;
    // A path that was never confirmed must not look saved when the page is opened again.
    if (confirm) drafts.delete(key);
    else commit();
  };
}
