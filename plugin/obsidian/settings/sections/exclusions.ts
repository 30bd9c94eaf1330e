import { TFolder, type SettingDefinitionPage } from 'obsidian';
import { askToConfirm, openForm } from '../dialogs.ts';
import { attempt, statusRow } from '../rows.ts';
import type { SettingsState } from '../state.ts';

export function exclusionsPage(state: SettingsState): SettingDefinitionPage {
  const { app } = state;
  const { excluded = [], obsidianFilters = [] } = state.exclusions.value ?? {};
  // From the list as it is now: one that was edited by hand since this page was drawn must lose no entry.
  const change = async (edit: (entries: string[]) => string[]) => {
    const now = await state.request('exclusions', {});
    await state.request('setExclusions', { excluded: edit(now.excluded) });
  };
  const choices = () =>
    app.vault
      .getAllLoadedFiles()
      .filter(({ path }) => path !== '/' && !excluded.includes(path))
      .sort((a, b) => Number(b instanceof TFolder) - Number(a instanceof TFolder))
      .map(({ path }) => path);
  const add = () =>
    openForm(app, {
      title: 'Exclude from agents',
      action: 'Exclude',
      fields: [{ name: 'Folder or note', choices }],
      async submit([path = '']) {
        if (path === '') throw new Error('Give the path of a folder or a note.');
        await change((entries) => [...entries, path]);
      },
    });
  const remove = async (path: string | undefined) => {
    const text = `Agents will be able to read ${path}, and to send what they read to their models.`;
    if (path !== undefined && (await askToConfirm(app, { title: 'Stop excluding?', text, action: 'Stop excluding' })))
      await change((entries) => entries.filter((entry) => entry !== path));
  };
  return {
    type: 'page',
    name: 'Exclusions',
    desc: 'Folders and notes that no agent may read or find.',
    items: [
      statusRow('What agents can read', state.exclusions, ({ readable, files }) =>
        state.online?.room.paused
          ? `Nothing, while they are paused. ${state.online.room.paused}.`
          : `${readable.toLocaleString()} of your ${files.toLocaleString()} files.`,
      ),
      {
        type: 'list',
        heading: 'Excluded',
        visible: state.exclusions.value !== undefined,
        emptyState: 'Nothing is excluded.',
        items: excluded.map((path) => ({ name: path })),
        addItem: { name: 'Exclude a folder or note', action: add },
        onDelete: (index) => attempt(() => remove(excluded[index])),
      },
      {
        name: 'Obsidian’s excluded files',
        desc: `These are closed too, and are set under Files and links: ${obsidianFilters.join(', ')}`,
        visible: obsidianFilters.length > 0,
      },
    ],
  };
}
