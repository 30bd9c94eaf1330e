const ROW = '.setting-item';
const FOCUSABLE = 'input, textarea, select, button, [tabindex]';

/** Whether drawing the rows anew would cut off typing, or a click. */
export function isInUse(doc: Document): boolean {
  const isTyping = doc.hasFocus() && doc.activeElement?.matches(`${ROW} :is(input, textarea)`);
  return isTyping === true || doc.querySelector(`${ROW}:active`) !== null;
}

/** If `redraw` replaces the control that has the focus, gives the focus to its successor. */
export function keepingFocus(doc: Document, redraw: () => void): void {
  const nameOf = (row: Element) => row.querySelector(`${ROW}-name`)?.textContent;
  const controlsOf = (row: Element | undefined) => Array.from(row?.querySelectorAll<HTMLElement>(FOCUSABLE) ?? []);
  const focused = doc.activeElement;
  const row = focused?.closest(ROW);
  if (!row) return redraw();
  const [name, place] = [nameOf(row), controlsOf(row).findIndex((control) => control === focused)];
  redraw();
  if (focused?.isConnected) return;
  controlsOf(Array.from(doc.querySelectorAll(ROW)).find((one) => nameOf(one) === name))[place]?.focus();
}
