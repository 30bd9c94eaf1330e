import { expect, test } from 'vitest';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';

const described = ({ body }) => body.tools.map((tool) => tool.function.name);

test.each([
  { name: 'more_tools', args: { kind: 'slides' } },
  { name: 'read_live_slides', args: { path: 'Deck.md' } },
])('a shelved tool is described after a call to $name, and other shelves stay closed', async (call) => {
  const model = await startModel(({ toolResults }) => (toolResults.length === 0 ? { tools: [call] } : 'Done.'));
  const vault = await makeVault({ 'Deck.md': '# Harbour plan' }, model.env);
  await vault.json(['say', 'Look at the deck']);

  const [first, second] = model.requests;
  expect(described(first)).toEqual(expect.arrayContaining(['search_room', 'more_tools']));
  expect(described(first)).not.toContain('edit_live_slides');
  expect(second.toolResults[0]).toMatch(/You now have .*edit_live_slides|Harbour plan/);
  expect(described(second)).toContain('edit_live_slides');
  expect(described(second)).not.toContain('edit_live_sheet');
});
