// Listing harnesses, and turning them on and off for this device.
import type { HarnessListing } from '../../core/harness-protocol.ts';
import { harnessName, isKnown, KNOWN_IDS, PI } from '../../core/harnesses.ts';
import type { Device } from '../device/device.ts';
import { changeHarnessSettings, harnessSettings, type HarnessEntry } from '../device/harness-settings.ts';
import { isProgram } from '../device/program-files.ts';
import type { Program } from './acp/recipe.ts';
import { detectHarnesses, locate, startOf } from './detect.ts';

const OWN_ID = /^[a-z\d][a-z\d_-]{0,39}$/;

export function programOf({ id, command, args = [], path, isFetched }: HarnessEntry): Program {
  const start = isKnown(id) ? { recipe: id, args: startOf(id, isFetched).args } : { args };
  return { id, name: harnessName(id), command, path, ...start };
}

/** The known ones, found or not, then those that were added by their command. */
export function listHarnesses(device: Device, env: NodeJS.ProcessEnv): HarnessListing[] {
  const known = detectHarnesses(env).map(({ id, ...detected }): HarnessListing => {
    const off = { id, name: harnessName(id), isDefault: false, isLockedDown: true };
    return 'found' in detected
      ? { ...off, ...startShown({ id, ...detected.found }), state: 'found' }
      : { ...off, state: 'missing', obstacle: detected.obstacle };
  });
  return [...new Map([...known, ...listTurnedOn(device)].map((one) => [one.id, one])).values()];
}

export function listTurnedOn(device: Device): HarnessListing[] {
  const settings = harnessSettings(device);
  return settings.on.map((entry) => listingOf(entry, entry.id === settings.default));
}

/** A known one is looked for afresh, so this also mends one that has moved. */
export function turnOn(device: Device, env: NodeJS.ProcessEnv, id: string, command?: string[]): HarnessListing {
  const settings = harnessSettings(device);
  const added = isKnown(id) ? undefined : settings.on.find((one) => one.id === id);
  const entry = command ? byCommand(id, command, env) : (added ?? byName(id, env));
  changeHarnessSettings(device, { on: [...settings.on.filter((one) => one.id !== id), entry] });
  return listingOf(entry, id === settings.default);
}

export function turnOff(device: Device, id: string): void {
  const { on, default: standard } = harnessSettings(device);
  if (!isKnown(id) && !on.some((one) => one.id === id)) throw new Error(noSuch(id));
  changeHarnessSettings(device, {
    on: on.filter((one) => one.id !== id),
    default: standard === id ? undefined : standard,
  });
}

export function setDefault(device: Device, id: string): void {
  if (id !== PI && !harnessSettings(device).on.some((one) => one.id === id)) throw new Error(whyOff(id));
  changeHarnessSettings(device, { default: id === PI ? undefined : id });
}

/** For a harness that is not on. */
export function whyOff(id: string): string {
  return isKnown(id)
    ? `${harnessName(id)} is off on this device. Turn it on in the chat view, or with "vaultroom harness on ${id}".`
    : noSuch(id);
}

function noSuch(id: string): string {
  return id === PI
    ? 'Pi is built in, and always on.'
    : `The harness "${id}" is not available on this device. Use ${[PI, ...KNOWN_IDS].join(', ')}, or one that you add with "vaultroom harness add".`;
}

function byName(id: string, env: NodeJS.ProcessEnv): HarnessEntry {
  const detected = detectHarnesses(env).find((one) => one.id === id);
  if (!detected) throw new Error(noSuch(id));
  if ('obstacle' in detected) throw new Error(detected.obstacle);
  return { id, ...detected.found };
}

function byCommand(id: string, [name, ...args]: string[], env: NodeJS.ProcessEnv): HarnessEntry {
  if (id === PI || isKnown(id)) throw new Error(`"${id}" is the id of ${harnessName(id)}. Choose another.`);
  if (!OWN_ID.test(id)) throw new Error(`"${id}" cannot be an id. Use up to 40 letters, digits and dashes.`);
  if (!name) throw new Error('Give the command that starts the agent.');
  const located = locate(name, env);
  if (!located) throw new Error(`The program ${name} was not found, or cannot be run. Give its full path.`);
  return { id, ...located, args };
}

function listingOf(entry: HarnessEntry, isDefault: boolean): HarnessListing {
  const { id, command } = entry;
  const again = isKnown(id) ? 'Turn it off and on again' : 'Add it again';
  return {
    ...{ id, name: harnessName(id), isDefault, isLockedDown: isKnown(id), ...startShown(entry) },
    state: 'on',
    obstacle: isProgram(command) ? undefined : `${command} is no longer there. ${again}.`,
  };
}

function startShown(entry: HarnessEntry): Pick<HarnessListing, 'command' | 'downloadMegabytes'> {
  const { command, args } = programOf(entry);
  return {
    command: [command, ...args].map((word) => (/^\S+$/.test(word) ? word : `"${word}"`)).join(' '),
    downloadMegabytes: isKnown(entry.id) ? startOf(entry.id, entry.isFetched).megabytes : undefined,
  };
}
