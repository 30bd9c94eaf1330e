// Which addresses are on the public internet.
import type { NetworkInterfaceInfo } from 'node:os';
import ipaddr from 'ipaddr.js';

const GLOBAL_V6 = ipaddr.parseCIDR('2000::/3');
/** How a network with only IPv6 reaches IPv4: the last four bytes are the real address. */
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure serves a machine's own configuration from an address that looks public. */
const AZURE_HOST = '168.63.129.16';

const WORDS: Record<string, string> = {
  loopback: 'loopback',
  unspecified: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
  multicast: 'multicast',
};

/** `public`, or a word for what else the address is. `own` are this machine's interfaces. */
export function kindOfAddress(text: string, own: Pick<NetworkInterfaceInfo, 'address'>[] = []): string {
  if (!ipaddr.isValid(text)) return 'malformed';
  const address = ipaddr.process(text);
  const isV6 = address.kind() === 'ipv6';
  if (isV6 && address.match(NAT64)) return kindOfAddress(address.toByteArray().slice(12).join('.'), own);
  if (address.range() !== 'unicast') return WORDS[address.range()] ?? 'reserved';
  if (isV6 ? !address.match(GLOBAL_V6) : address.toString() === AZURE_HOST) return 'reserved';
  // With IPv6, the devices of a home have public addresses, which share their first half.
  const isNear = own
    .map((one) => ipaddr.process(one.address))
    .some((one) => one.kind() === address.kind() && address.match(one, isV6 ? 64 : 32));
  return isNear ? 'local' : 'public';
}
