// Runs in Chromium before the plugin loads: draws the notices and the status bar, which the mocks leave out.
window.preparations.push(({ modules: { obsidian } }) => {
  const corner = (cls, edge) =>
    document.body.createDiv({ cls, attr: { style: `position:fixed;z-index:9;right:0;${edge}:0;font-size:12px` } });
  const notices = corner('notice-container', 'top');
  obsidian.Notice = class {
    constructor(message) {
      const notice = notices.createDiv({ cls: 'notice' });
      notice.append(message);
      this.hide = () => notice.remove();
      notice.addEventListener('click', this.hide);
    }
  };
  window.drawStatusBar = () => corner('status-bar', 'bottom').append(...window.plugin.statusBarItems__);
});
