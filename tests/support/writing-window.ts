// What the composer and the selection commands need of Obsidian, and the mocks lack: an active file, an Editor over
// CodeMirror, and a prompt and notices that show.
window.preparations.push(async ({ app, modules, call, folder }) => {
  const { obsidian } = modules;
  let active = null;
  app.workspace.getActiveFile = () => active;
  app.vault.getName = () => 'My vault';
  for (const file of app.vault.getMarkdownFiles())
    await app.vault.modify(file, await call('readFile', `${folder}/${file.path}`, 'utf8'));

  obsidian.Notice = class {
    constructor(content) {
      this.element = document.body.createDiv('notice');
      this.element.append(content);
      Object.assign(this.element.style, { position: 'fixed', top: 0, right: 0 });
      if (typeof content === 'string') window.seen.notices.push(content);
      if (typeof content === 'string') this.hide();
    }
    hide() {
      this.element.remove();
    }
  };
  obsidian.SuggestModal = class {
    input = createEl('input');
    setPlaceholder(text) {
      this.input.placeholder = text;
    }
    setInstructions() {}
    open() {
      document.body.prepend(this.input);
      this.input.onkeydown = ({ key }) => {
        if (key !== 'Enter') return;
        this.input.remove();
        this.onChooseSuggestion(this.getSuggestions(this.input.value)[0]);
      };
    }
  };

  window.openNote = (path, text) => {
    window.openEditor(path, text);
    const pane = window.panes.at(-1);
    const range = () => pane.view.state.selection.main;
    Object.assign(pane.editor, {
      getValue: () => pane.view.state.doc.toString(),
      getSelection: () => pane.view.state.sliceDoc(range().from, range().to),
      getCursor: (side) => range()[side],
      posToOffset: (offset) => offset,
    });
    active = pane.file;
    app.workspace.trigger('file-open', active);
  };
  /** Selects the last place that has `text`. */
  window.select = (text) => {
    const anchor = window.editor.state.doc.toString().lastIndexOf(text);
    window.editor.focus();
    window.editor.dispatch({ selection: { anchor, head: anchor + text.length } });
  };
  window.runOnEditor = (id) =>
    window.plugin.commands__.get(id).editorCheckCallback(false, window.panes.at(-1).editor, window.panes.at(-1));
});
