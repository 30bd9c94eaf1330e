// What is known of an MCP server while it is not running, so that no turn waits to learn its tools.
import { mkdirSync, rmSync } from 'node:fs';
import * as z from 'zod';
import type { Device } from './device.ts';

const listedTool = z.object({
  /** The server's own name for it. */
  name: z.string(),
  title: z.string(),
  description: z.string(),
  readOnly: z.boolean(),
  destructive: z.boolean(),
  input: z.record(z.string(), z.unknown()),
});
export type ListedTool = z.infer<typeof listedTool>;

/** It has no `tools` until the server has listed them once. `problem` is why it last failed. */
const listed = z.object({ tools: z.array(listedTool).optional(), problem: z.string().optional() });
export type Listed = z.infer<typeof listed>;

const fileOf = (identity: string) => `mcp-servers/${identity}.json`;

/** For a server's program to run in. What it leaves there is kept. */
export function serverFolder(device: Device, name: string): string {
  const folder = device.path(`mcp-servers/${name}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

export function readListed(device: Device, identity: string): Listed {
  return device.readDerived(fileOf(identity), listed) ?? {};
}

export function writeListed(device: Device, identity: string, value: Listed): void {
  device.write(fileOf(identity), JSON.stringify(value));
}

export function forgetListed(device: Device, identity: string): void {
  rmSync(device.path(fileOf(identity)), { force: true });
}
