import { Platform } from 'obsidian';

export type NodeModules = Awaited<ReturnType<typeof loadNode>>;

/** The plugin's only way to Node, which a phone does not have. */
export async function loadNode() {
  if (!Platform.isDesktop) throw new Error('Node is only on desktops.');
  return {
    childProcess: await import('node:child_process'),
    fs: await import('node:fs/promises'),
    os: await import('node:os'),
    process: (await import('node:process')).default,
  };
}
