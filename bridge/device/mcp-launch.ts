// A command for MCP clients that still works after an update of the plugin or of Node.
import * as fs from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Launch } from '../../core/mcp-setup.ts';
import type { Device } from './device.ts';
import { lastingNode } from './service/environment.ts';

const COPY = 'mcp.mjs';
const thisProgram = () => fileURLToPath(import.meta.url);

export function mcpLaunch(device: Device, vault: string, grant: { agent: string; channel: string }): Launch {
  const { env, execPath } = process;
  const option = (name: string, value: string) =>
    value.startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, value];
  const options = Object.entries({ vault, ...grant }).flatMap(([name, value]) => option(name, value));
  return {
    command: lastingNode(env, execPath),
    args: [lastingProgram(device), 'mcp', ...options],
    // Clients pass on few variables. Without this one the server would look in another device folder.
    env: env.VAULTROOM_HOME || env.XDG_DATA_HOME ? { VAULTROOM_HOME: resolve(dirname(device.folder)) } : undefined,
  };
}

/** An installed package keeps its path. The plugin's bridge is named by its hash, and npx's cache gets cleared. */
function lastingProgram(device: Device): string {
  const own = thisProgram();
  if (basename(own) === 'vaultroom.mjs' && !/[\\/](_npx|\.pnpm)[\\/]/.test(own)) return own;
  device.write(COPY, fs.readFileSync(own));
  return resolve(device.path(COPY));
}

/** Clients that were given the copy get this version at their next start. */
export function renewMcpCopy(device: Device): void {
  try {
    if (!fs.existsSync(device.path(COPY))) return;
    const program = fs.readFileSync(thisProgram());
    if (!program.equals(fs.readFileSync(device.path(COPY)))) device.write(COPY, program);
  } catch (error) {
    device.log(`renewing ${COPY}`, error);
  }
}
