import { afterEach, expect, test, vi } from 'vitest';
import { Permissions } from '../../bridge/access/permissions.ts';
import { Device } from '../../bridge/device/device.ts';
import { scratchFolder } from '../support/folders.ts';

const HOST = { key: 'web:example.org', label: 'Fetch from example.org' };

function open(device = new Device(scratchFolder(), process.env), isReachable = true) {
  const permissions = new Permissions({ device, publish() {}, isReachable });
  const ask = (more = {}) =>
    permissions.ask({ agent: 'ada', conversation: 'general', title: 'Fetch', detail: 'A page', ...more }).then(
      () => 'yes',
      ({ message }) => message,
    );
  return { device, permissions, ask, first: () => permissions.requests()[0] };
}

afterEach(() => vi.useRealTimers());

test('the first answer counts, and a second is an error', async () => {
  const { permissions, ask, first } = open();
  const asked = ask();
  const { id } = first();
  expect(() => permissions.answer(id, 'always')).toThrow('can only be allowed once');
  permissions.answer(id, 'deny');
  expect(() => permissions.answer(id, 'allow')).toThrow(`No request ${id} is waiting`);
  expect(await asked).toContain('declined');
});

test('a stop, a time-out and a yes after a long sleep are each a no', async () => {
  vi.useFakeTimers();
  const { permissions, ask, first } = open();
  const stop = new AbortController();
  const [stopped, ignored] = [ask({ signal: stop.signal }), ask()];
  stop.abort();
  expect(await stopped).toContain('stopped');
  expect(await ask({ signal: stop.signal })).toContain('stopped');
  vi.advanceTimersByTime(15 * 60_000);
  expect(await ignored).toContain('PERMISSION_MINUTES');

  const slept = ask();
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  expect(() => permissions.answer(first().id, 'allow')).toThrow('No request');
  expect(await slept).toContain('PERMISSION_MINUTES');
  expect(permissions.requests()).toEqual([]);
});

test('always holds for one agent and key, over a restart, until it is revoked', async () => {
  const { device, permissions, ask, first } = open();
  const same = [ask({ always: HOST }), ask({ always: HOST })];
  const others = [ask({ always: HOST, agent: 'bo' }), ask({ always: { ...HOST, key: 'web:other' } }), ask()];
  permissions.answer(first().id, 'always');
  expect(await Promise.all(same)).toEqual(['yes', 'yes']);
  expect(permissions.requests()).toHaveLength(others.length);
  for (const { id } of permissions.requests()) permissions.answer(id, 'deny');

  const alone = open(device, false);
  expect(await alone.ask({ always: HOST })).toBe('yes');
  expect(await alone.ask({ always: HOST, agent: 'bo' })).toContain('no bridge is running');
  expect(permissions.revoke('ada')).toEqual([{ agent: 'ada', ...HOST }]);
  expect(await alone.ask({ always: HOST })).toContain('no bridge is running');
});

test('a damaged list allows nothing, and is not written over', async () => {
  const { device, permissions, ask } = open();
  device.write('permissions.json', '{"allowed": [');
  expect(await ask({ always: HOST })).toContain('permissions.json: it is not valid JSON');
  expect(() => permissions.revoke('ada')).toThrow('not valid JSON');
});

test('what would be obeyed or not drawn is spelt out', () => {
  const { permissions, ask, first } = open();
  void ask({ title: 'One\ntwo', detail: 'a\u001b[2K\r\u202e\u200b\u{e0041}\ufe0f\n\t👩‍💻 ❤️ é' });
  expect(first()).toMatchObject({
    title: 'One⟨U+000A⟩two',
    detail: 'a⟨U+001B⟩[2K⟨U+000D⟩⟨U+202E⟩⟨U+200B⟩⟨U+E0041⟩⟨U+FE0F⟩\n\t👩‍💻 ❤️ é',
  });
  permissions.answer(first().id, 'deny');
});
