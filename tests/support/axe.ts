import axe from 'axe-core';

/** What axe finds within `selector`: a line for each element and rule. */
export async function violations(page, selector) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const found = await page.evaluate(
    async (selector) => (await window.axe.run(selector, { resultTypes: ['violations'] })).violations,
    selector,
  );
  return found.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
