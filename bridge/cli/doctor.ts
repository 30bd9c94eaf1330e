import { pageUrl } from '../../core/device-folder.ts';
import type { Result } from '../../core/protocol.ts';
import { VERSION } from '../../core/version.ts';
import { id as PLUGIN_ID } from '../../manifest.json';
import { runningBridge } from '../device/address.ts';
import type { Command } from './command.ts';
import { showProgress } from './progress.ts';
import { placeOf, withSession } from './reach.ts';

export const doctor: Command = {
  usage: '',
  summary: 'Check the settings, agents, models, memory, transcripts and search',
  async run(call) {
    const { vault, device } = placeOf(call);
    const address = await runningBridge(device);
    const hasPlugin = vault.stat(`.obsidian/plugins/${PLUGIN_ID}`) !== undefined;
    const checks: Result<'doctor'>['checks'] = [
      { name: 'vault', status: 'ok', detail: vault.folder },
      {
        name: 'device',
        status: 'ok',
        detail: `${device.name}, in ${device.folder}; Vaultroom ${VERSION} on Node ${process.versions.node}`,
      },
      {
        name: 'plugin',
        status: hasPlugin ? 'ok' : 'warn',
        detail: hasPlugin ? 'installed' : 'not installed; "vaultroom init" adds it',
      },
      address && address.version !== VERSION
        ? {
            name: 'bridge',
            status: 'warn',
            detail: `process ${address.pid} runs version ${address.version}; restart it`,
          }
        : // People paste this report into bug reports, so the token stays out.
          {
            name: 'bridge',
            status: 'ok',
            detail: address
              ? `process ${address.pid}, at ${new URL(pageUrl(address)).origin}`
              : 'not running; commands work without it',
          },
      ...(
        await withSession(call, {}, (session) => {
          const endProgress = showProgress(session);
          return session.request('doctor', {}).finally(endProgress);
        })
      ).checks,
    ];
    call.print(
      { checks },
      checks.map(({ name, status, detail }) => `${status.padEnd(5)} ${name}: ${detail}`).join('\n'),
    );
    const [failed, ...others] = checks.filter(({ status }) => status === 'fail');
    if (failed) throw new Error(`${failed.detail}${others.length > 0 ? ` (and ${others.length} more)` : ''}`);
  },
};
