// Keeps a request away from addresses that are not public.
import type { LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';
import { kindOfAddress } from './addresses.ts';
import { endpointOf } from './urls.ts';

export type Resolve = (hostname: string) => Promise<LookupAddress[]>;

export class NotPublic extends Error {}

function checkAddress(url: URL, address: string): void {
  const own = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  const kind = kindOfAddress(address, own);
  if (kind === 'public') return;
  throw new NotPublic(
    `${url.host} is at a ${kind} address, so it was not fetched. If the person wants that, they can run "vaultroom web allow AGENT ${endpointOf(url)}".`,
  );
}

/** Refuses what can be told without a lookup. Node makes none for an IP address, so this is the only check of one. */
export function checkWrittenHost(url: URL): void {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(host)) checkAddress(url, host);
  else if (/(^|\.)localhost\.?$/.test(host)) checkAddress(url, '127.0.0.1');
}

/** The socket's own lookup: it connects to the very addresses that were judged, whatever the name gives next time. */
export function judgingLookup(url: URL, resolve: Resolve, mayBePrivate: boolean): LookupFunction {
  return (hostname, { all }, done) => {
    const judged = resolve(hostname).then((addresses) => {
      const [first] = addresses;
      if (!first) throw new Error('the name has no address');
      if (!mayBePrivate) for (const { address } of addresses) checkAddress(url, address);
      return { first, addresses };
    });
    judged.then(
      ({ first, addresses }) => (all ? done(null, addresses) : done(null, first.address, first.family)),
      (error: Error) => done(error, []),
    );
  };
}
