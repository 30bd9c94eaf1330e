// The `vaultroom` command.
import template from 'embedded:template';
import { runCli } from './cli/cli.ts';

void runCli(process.argv.slice(2), {
  template,
  packageUrl: new URL('..', import.meta.url),
  page: async () => (await import('embedded:page')).default,
  // A command that finds a running bridge has no use for the rest of the bundle.
  openBridge: async (options) => (await import('./main.ts')).openBridge(options),
});
