// How a command gets to the room: through the running bridge, or else through one in its own process.
import { once } from 'node:events';
import { resolve } from 'node:path';
import { socketUrl, type Address } from '../../core/device-folder.ts';
import type { Session } from '../../core/protocol.ts';
import { SocketSession } from '../../core/socket-session.ts';
import { findOrBecomeBridge, runningBridge } from '../device/address.ts';
import { Device } from '../device/device.ts';
import { findRoot, openVault, vaultAround } from '../vault/root.ts';
import type { Bridge, Call, Place } from './command.ts';
import { write } from './terminal.ts';

const CONNECT_MS = 30_000;

/** The vault that the command is about. It must hold a room. */
export function placeOf(call: Call): Place {
  const folder = call.option('vault') ?? vaultAround(process.cwd());
  if (folder === undefined)
    throw new Error('This folder is not in a vault. Give one with --vault DIR, or make one with "vaultroom init".');
  const vault = openVault(resolve(folder));
  if (findRoot(vault) === undefined)
    throw new Error(`${vault.folder} has no Vaultroom folder with a Vaultroom.md. Run "vaultroom init" there.`);
  return { vault, device: new Device(vault.folder, process.env) };
}

export function openHere(call: Call, place: Place, { holdsLock = false, staysOpen = false } = {}): Promise<Bridge> {
  return call.program.openBridge({ ...place, env: process.env, template: call.program.template, holdsLock, staysOpen });
}

export function sayWaiting(pids: number[]): void {
  write(process.stderr, `Waiting for another vaultroom command (process ${pids.join(', ')}) to finish.\n`);
}

export async function connect(
  address: Address,
): Promise<{ session: Session; closed: Promise<unknown>; close(): void }> {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(socketUrl(address), {
    handshakeTimeout: CONNECT_MS,
    maxPayload: 0,
    perMessageDeflate: false,
  });
  const session = new SocketSession((frame) => socket.send(frame));
  socket.on('message', (data: Buffer) => session.receive(data.toString()));
  const closed = new Promise((done) => socket.on('error', done).on('close', done)).then(() => session.closed());
  await once(socket, 'open').catch((error: unknown) => {
    throw new Error(`The bridge (process ${address.pid}) does not answer. Try again, or end that process.`, {
      cause: error,
    });
  });
  return { session, closed, close: () => socket.terminate() };
}

/**
 * Runs `work` with a session. With no bridge running, work that `writes` to transcripts takes the bridge's lock for
 * its duration. `here` is given when the bridge is in this process.
 */
export async function withSession<T>(
  call: Call,
  { writes = false },
  work: (session: Session, here?: Bridge) => Promise<T>,
): Promise<T> {
  const place = placeOf(call);
  const found = writes
    ? await findOrBecomeBridge(place.device, sayWaiting)
    : { address: await runningBridge(place.device) };
  if ('address' in found && found.address) {
    const connection = await connect(found.address);
    return work(connection.session).finally(() => connection.close());
  }
  try {
    const bridge = await openHere(call, place, { holdsLock: writes });
    return await work(bridge.session, bridge).finally(() => bridge.close());
  } finally {
    if ('release' in found) found.release();
  }
}
