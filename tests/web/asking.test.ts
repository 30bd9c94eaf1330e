import { expect, test, vi } from 'vitest';
import { Permissions } from '../../bridge/access/permissions.ts';
import { Device } from '../../bridge/device/device.ts';
import { webFetch } from '../../bridge/tools/web-fetch.ts';
import { scratchFolder } from '../support/folders.ts';
import { startSite } from '../support/site.ts';

// Every name is at this test's own server, so a call that was let through ends at the address check.
vi.mock('node:dns/promises', () => ({ lookup: async () => [{ address: '127.0.0.1', family: 4 }] }));

test('a yes holds for one host and turn, and Always allow for one host and agent, but neither for loopback', async () => {
  const site = await startSite();
  const device = new Device(scratchFolder(), process.env);
  const asked = [];
  let answer = 'allow';
  const permissions = new Permissions({
    device,
    isReachable: true,
    publish() {
      for (const { id, agent, title } of permissions.requests()) {
        asked.push(`${agent} ${/\w\.test/.exec(title)}`);
        permissions.answer(id, answer);
      }
    },
  });
  const tool = webFetch({ device, permissions });
  const newTurn = (id) => {
    const turn = { message: { id: 'm' }, begins() {} };
    const context = { gate: { agent: { id } }, conversation: { id: 'general' }, turn, again() {} };
    return (host) =>
      expect(tool.run({ url: `http://${host}:${site.port}/` }, { ...context })).rejects.toThrow('loopback');
  };

  const first = newTurn('ada');
  await Promise.all([first('a.test'), first('a.test')]);
  await first('b.test');
  await first('A.test');
  answer = 'always';
  for (const agent of ['ada', 'ada', 'bo']) await newTurn(agent)('a.test');
  expect(asked).toEqual(['ada a.test', 'ada b.test', 'ada a.test', 'bo a.test']);
  expect(site.requests).toEqual([]);
});
