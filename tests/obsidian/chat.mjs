import { browser } from '@wdio/globals';

export const GENERAL = 'Vaultroom/Channels/general';

export const composer = () => browser.$('textarea[placeholder^="Message #"]');

export async function say(text) {
  await composer().click();
  await composer().addValue(text);
  await browser.$('.vaultroom button[aria-label="Send"]').click();
}

export function shows(selector, words) {
  const holds = (selector, words) =>
    [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(words));
  return browser.waitUntil(() => browser.execute(holds, selector, words), {
    timeoutMsg: `No ${selector} says: ${words}`,
  });
}

/** Waits until Obsidian's own Vault API has these words in a transcript. */
export function isInTranscript(words) {
  const holds = async ({ app }, folder, words) => {
    const files = app.vault.getMarkdownFiles().filter(({ path }) => path.startsWith(`${folder}/Chat/`));
    return (await Promise.all(files.map((file) => app.vault.read(file)))).join('').includes(words);
  };
  return browser.waitUntil(() => browser.executeObsidian(holds, GENERAL, words));
}
