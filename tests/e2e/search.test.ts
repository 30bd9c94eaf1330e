import { expect, test } from 'vitest';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { lines, pdf } from '../support/documents.ts';
import { message } from '../search/support.ts';

test('search_room finds pages and named authors within the gate, and refuses a bad date', async () => {
  const page = (text) => lines(72, 700, text);
  const vault = await makeVault({
    'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n',
    'Vaultroom/Agents/analyst.md': '---\nname: Grace Hopper\n---\n',
    'Vaultroom/Channels/general/Chat/2027-01-02 desk.md':
      message(1, 'A plover.') + message(2, 'Two plovers.', { kind: 'agent', by: 'analyst' }),
    'a.pdf': pdf([page('Cover'), page('The heron nests')]),
    'Private/b.pdf': pdf([page('heron')]),
  });
  const { call } = await connectMcp(vault);
  const find = async (query) => (await call('search_room', { query })).hits;
  expect(await find('heron')).toMatchObject([{ path: 'a.pdf', page: 2, link: '[[a.pdf#page=2]]' }]);
  expect(await find('plover from:grace')).toMatchObject([{ from: 'analyst' }]);
  expect(await call('search_room', { query: 'plover after:monday' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('after:monday is not a date filter'),
  });
});
