/** For places where Obsidian styles plain elements, and a real button would look foreign. */
export function actAsButton(element: HTMLElement, run: () => void): void {
  element.setAttrs({ role: 'button', tabindex: 0 });
  element.addEventListener('click', run);
  element.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    element.click();
  });
}
