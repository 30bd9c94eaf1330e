import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describeService, type ServiceStatus } from '../../core/service-protocol.ts';
import { Device } from '../device/device.ts';
import { isKeeperRunning, isStranded, strandedServices } from '../device/service/status.ts';
import type { Call, Command } from './command.ts';
import { placeOf } from './reach.ts';

const ACTIONS = ['install', 'uninstall', 'status', 'update'];
const STOP_MS = 20_000;

export const service: Command = {
  usage: `[${ACTIONS.join(' | ')}]`,
  summary: 'Start the bridge at login, so that jobs run while Obsidian is closed',
  details: `  install    start it now and at each login, with this program, Node, PATH and keys
  uninstall  stop it, and remove all that install wrote
  status     show how it stands (the default)
  update     give it this version, if its own is older, and keep the rest`,
  takesWords: true,
  async run(call) {
    const action = call.words.join(' ').toLowerCase() || 'status';
    if (!ACTIONS.includes(action))
      throw new Error(`"${action}" is no action. Give install, uninstall, status or update.`);
    const place = (action !== 'install' && formerPlace(call)) || placeOf(call);
    const { device } = place;
    if (action === 'update') (await import('../device/service/install.ts')).updateService(device);
    // Here and not in the running bridge, which has neither this terminal's keys nor its PATH.
    const { changeService } = await import('../server/service-handlers.ts');
    const status = await changeService(place, { install: true, uninstall: false }[action]);
    const deadline = Date.now() + STOP_MS;
    while (action === 'uninstall' && Date.now() < deadline && (await isKeeperRunning(device))) await setTimeout(100);

    const stranded = strandedServices(device);
    call.print({ ...status, stranded }, [...report(status, device, action === 'install'), ...stranded].join('\n'));
    if (status.problem && action !== 'update') throw new Error(status.problem);
  },
};

/** A vault that has gone, and left its service behind. */
function formerPlace(call: Call) {
  const given = call.option('vault');
  const folder = given && resolve(given);
  return folder && isStranded(folder) && { vault: { folder }, device: new Device(folder, process.env) };
}

function report(status: ServiceStatus, device: Device, isNew: boolean): string[] {
  const { installed, problem, file, version, variables = [] } = status;
  if (!installed) return [`The service is not installed. ${describeService(status)}`];
  return [
    `The service is installed.${problem ? '' : ` ${describeService(status)}`}`,
    file && `Version ${version}, started by ${file}`,
    variables.length > 0 && `Copied from the environment to ${device.folder}: ${variables.join(', ')}`,
    variables.includes('VAULTROOM_MODEL') &&
      "VAULTROOM_MODEL overrides the vault's model until you install without it.",
    isNew &&
      file?.endsWith('.service') &&
      'It stops when you log out. On a server, run "loginctl enable-linger" to start it at boot and keep it running.',
  ].flatMap((line) => line || []);
}
