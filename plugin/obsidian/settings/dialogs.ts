import { ConfirmationModal, Modal, Setting, type App } from 'obsidian';
import { faultOf } from './rows.ts';
import { Suggest } from './suggest.ts';

export interface Question {
  title: string;
  text: string;
  /** The label of the button that agrees. */
  action: string;
  isDestructive?: boolean;
}

export function askToConfirm(app: App, { title, text, action, isDestructive }: Question): Promise<boolean> {
  return new Promise((resolve) => {
    const modal = new ConfirmationModal(app).setTitle(title).setContent(text);
    modal.addButton((button) => {
      button.setButtonText(action).setCta();
      button.onClick(() => resolve(true));
      if (isDestructive) button.setDestructive();
    });
    modal.addCancelButton().setCloseCallback(() => window.setTimeout(() => resolve(false)));
    modal.open();
  });
}

interface Form {
  title: string;
  action: string;
  fields: { name: string; desc?: string; choices?: () => string[] }[];
  /** Gets the fields' texts. When it throws, the dialog stays open with the reason. */
  submit: (texts: string[]) => Promise<unknown>;
}

export function openForm(app: App, { title, action, fields, submit }: Form): void {
  const modal = new Modal(app).setTitle(title);
  const inputs: HTMLInputElement[] = [];
  let isBusy = false;
  const send = async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await submit(inputs.map(({ value }) => value.trim()));
      modal.close();
    } catch (error) {
      rows[0]?.setErrorMessage(faultOf(error));
    }
    isBusy = false;
  };
  const rows = fields.map(({ name, desc = '', choices }) =>
    new Setting(modal.contentEl)
      .setName(name)
      .setDesc(desc)
      .addText(({ inputEl }) => {
        inputs.push(inputEl);
        inputEl.ariaLabel = name;
        inputEl.addEventListener('keydown', (key) => {
          if (key.key === 'Enter' && !key.isComposing && !key.defaultPrevented) void send();
        });
        if (choices) new Suggest(app, inputEl, choices);
      }),
  );
  new Setting(modal.contentEl).addButton((button) => button.setButtonText(action).setCta().onClick(send));
  modal.open();
  inputs[0]?.focus();
}
