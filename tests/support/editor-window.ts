// Runs in Chromium, ahead of the plugin: Live Preview's switch, and a workspace with tabs, which the mocks lack.
window.preparations.push(({ app, modules, call, folder }) => {
  const { StateEffect, StateField } = modules['@codemirror/state'];
  const setMode = StateEffect.define();
  const editorLivePreviewField = StateField.define({
    create: () => true,
    update: (isLive, { effects }) => effects.find((effect) => effect.is(setMode))?.value ?? isLive,
  });
  class TextFileView {}
  class WorkspaceWindow {}
  Object.assign(modules.obsidian, { editorLivePreviewField, TextFileView, WorkspaceWindow });
  window.setLivePreview = (isLive) => window.editor.dispatch({ effects: setMode.of(isLive) });
  window.openLivePreview = (path, text) => {
    window.plugin.editorExtensions__.push(editorLivePreviewField);
    window.openEditor(path, text);
  };

  /** Call it once the chat is open. A tab that is behind another is not displayed, as in Obsidian. */
  window.useTabs = () => {
    const { workspace } = app;
    const leaves = (window.leaves = []);
    const sidebar = (collapsed) => ({
      collapsed,
      collapse: function () {
        this.collapsed = true;
      },
      expand: function () {
        this.collapsed = false;
      },
    });
    const reveal = (leaf) => {
      for (const one of leaves) if (one.parent === leaf.parent) one.view.containerEl.hidden = one !== leaf;
    };
    window.addTab = (file, { parent = 'main', type = 'markdown', isDeferred = false, pinned, unsaved, win } = {}) => {
      const view = Object.assign(isDeferred ? {} : new TextFileView(), {
        containerEl: document.body.createDiv(),
        async save() {
          if (unsaved) await call('writeFile', `${folder}/${file}`, unsaved);
        },
      });
      const leaf = {
        ...{ view, parent, isDeferred },
        getViewState: () => ({ type, state: { file }, pinned }),
        getRoot: () => (parent.endsWith('Split') ? workspace[parent] : {}),
        getContainer: () => (win ? Object.assign(new WorkspaceWindow(), { win }) : {}),
        openFile: async ({ path }) => void (file = path),
        detach: () => void leaves.splice(leaves.indexOf(leaf), 1),
      };
      leaves.push(leaf);
      if (isDeferred) view.containerEl.hidden = true;
      else reveal(leaf);
      return leaf;
    };
    Object.assign(workspace, {
      leftSplit: sidebar(true),
      rightSplit: sidebar(false),
      iterateAllLeaves: (visit) => leaves.forEach(visit),
      getLeaf: () => window.addTab(),
      async revealLeaf(leaf) {
        reveal(leaf);
        document.activeElement.blur();
      },
    });
  };
});
