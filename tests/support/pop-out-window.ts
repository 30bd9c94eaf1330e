// Runs in Chromium before the plugin loads: `popOut` moves the chat to a new window, as Obsidian does with a tab.
const listeners = [];
HTMLElement.prototype.onWindowMigrated = (listener) => (listeners.push(listener), () => {});

window.popOut = () => {
  const second = window.open('', '', 'width=800,height=600');
  second.document.write('<!doctype html><body>');
  second.document.close();
  const style = second.document.head.appendChild(document.createElement('style'));
  style.textContent = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText))
    .join('\n');
  second.document.body.append(document.querySelector('.workspace-leaf-content'));
  for (const listener of listeners) listener(second);
  // A first window that is minimised gets no frames, and has no focus to write to the clipboard with.
  window.requestAnimationFrame = () => 0;
  navigator.clipboard.writeText = () => Promise.reject(new Error('Document is not focused.'));
};
