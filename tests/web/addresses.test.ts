import { expect, test } from 'vitest';
import { kindOfAddress } from '../../bridge/web/addresses.ts';
import { checkWrittenHost, judgingLookup } from '../../bridge/web/guard.ts';
import { typedEndpoint, webUrl } from '../../bridge/web/urls.ts';

// Nothing here opens a socket.
test.each(
  Object.entries({
    public: '93.184.215.14 172.32.0.1 2606:2800:21f::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e',
    loopback: '127.0.0.1 127.9.9.9 0.0.0.0 :: ::1 ::ffff:7f00:1 64:ff9b::7f00:1',
    private: '10.0.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd00::1 ::ffff:10.0.0.1',
    'link-local': '169.254.1.1 fe80::1 fe80::1%eth0',
    multicast: '224.0.0.1 ff02::1',
    reserved: '255.255.255.255 240.0.0.1 198.18.0.1 192.0.0.8 2002:7f00:1:: 2001::1 fec0::1 ::7f00:1 64:ff9b:1::1',
    malformed: 'example.org',
  }),
)('tells %s addresses', (kind, addresses) => {
  for (const address of addresses.split(' ')) expect([address, kindOfAddress(address)]).toEqual([address, kind]);
});

test("this machine's public address and its IPv6 neighbours are local", () => {
  const own = [{ address: '93.184.215.14' }, { address: '2606:2800:21f:1::5' }];
  const kinds = ['93.184.215.14', '93.184.215.15', '2606:2800:21f:1::9', '2606:2800:21f:2::9'];
  expect(kinds.map((address) => kindOfAddress(address, own))).toEqual(['local', 'public', 'local', 'public']);
});

test.each(
  '2130706433 0x7f.1 0177.0.0.1 127.1 127.0.0.1. １２７.0.0.1 %31%32%37.0.0.1 0 [::ffff:127.0.0.1] LOCALHOST. a.localhost'.split(
    ' ',
  ),
)('the host %s is loopback', (host) =>
  expect(() => checkWrittenHost(webUrl(`http://${host}/`))).toThrow('loopback address'),
);

test('a lookup gives the socket the addresses that it judged, and none if one is private', async () => {
  const look = (...addresses) =>
    new Promise((done) => {
      const resolve = async () => addresses.map((address) => ({ address, family: 4 }));
      judgingLookup(new URL('https://a.test'), resolve, false)('a.test', { all: true }, (error, found) =>
        done(error?.message ?? found),
      );
    });
  expect(await look('93.184.215.14')).toEqual([{ address: '93.184.215.14', family: 4 }]);
  expect(await look('93.184.215.14', '10.0.0.1')).toContain('web allow AGENT a.test:443');
});

test.each([
  ['file:///notes.md', 'Only http'],
  ['https://me:secret@a.test/', 'user name or password'],
  ['a.test/page', 'not a URL'],
  [`https://a.test/${'a'.repeat(4000)}`, 'WEB_URL_CHARACTERS'],
])('refuses the URL %#', (url, cause) => expect(() => webUrl(url)).toThrow(cause));

test('an allowed host has one spelling and a port', () => {
  const typed = [' LocalHost:3000 ', 'https://NAS.test/wiki', 'nas.test:80', '[0::1]:8080'];
  expect(typed.map(typedEndpoint)).toEqual(['localhost:3000', 'nas.test:443', 'nas.test:80', '[::1]:8080']);
  for (const bad of ['localhost', '*.test:80', 'a.test:99999', '10.0.0.0/8'])
    expect(() => typedEndpoint(bad)).toThrow('with its port');
});
