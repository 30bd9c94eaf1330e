// Runs in Chromium before the plugin loads: stand-ins for Prism and for a note's pane, which the mocks lack.
window.preparations.push(({ app, modules }) => {
  modules.obsidian.loadPrism = async () => ({
    languages: { js: {} },
    tokenize: (code) =>
      code.split(/(const)/).map((content, place) => (place % 2 ? { type: 'keyword', content } : content)),
  });
  app.vault.getResourcePath = ({ path }) => `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" id="${path}"/>`;
  window.hovered = [];
  app.workspace.on('hover-link', ({ linktext, source }) => window.hovered.push([source, linktext]));

  /** Makes a note the last active one. A position is an offset here. */
  window.visitNote = (text, cursor) => {
    const note = { text, cursor };
    const editor = {
      getValue: () => note.text,
      getCursor: () => note.cursor,
      setCursor: (place) => (note.cursor = place),
      posToOffset: (place) => place,
      offsetToPos: (place) => place,
      replaceRange: (added, place) => (note.text = note.text.slice(0, place) + added + note.text.slice(place)),
      focus() {},
    };
    const leaf = {
      view: Object.assign(new modules.obsidian.MarkdownView('Note.md'), { editor, getMode: () => 'source' }),
    };
    const leavesOf = app.workspace.getLeavesOfType.bind(app.workspace);
    app.workspace.getLeavesOfType = (type) => (type === 'markdown' ? [leaf] : leavesOf(type));
    app.workspace.revealLeaf = async () => {};
    app.workspace.trigger('active-leaf-change', leaf);
    window.note = note;
  };
});
