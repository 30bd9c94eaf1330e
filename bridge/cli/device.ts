import { resolve } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { TEXT, type Command } from './command.ts';
import { placeOf, withSession } from './reach.ts';

export const device: Command = {
  usage: '[--person NAME] [--memory-root DIR]',
  summary: "Show or change this device's settings for the vault",
  details: `An empty value ("") takes a setting back.

  --person NAME      your name in transcripts and in channels' members (default: Me)
  --memory-root DIR  keep agents' memory in this folder, which may be outside the vault.
                     Notes are not moved there.`,
  options: { person: TEXT, 'memory-root': TEXT },
  async run(call) {
    const place = placeOf(call);
    const [person, root] = [call.option('person'), call.option('memory-root')];
    const memoryRoot = root ? resolve(root) : undefined;
    if (
      memoryRoot &&
      isWithin(place.vault.folder.replaceAll('\\', '/'), place.vault.realPath(memoryRoot).replace(/\/$/, ''))
    ) {
      throw new Error('--memory-root cannot hold the vault itself. Give a folder that is for memory alone.');
    }
    if (person !== undefined) await withSession(call, {}, (session) => session.request('setPerson', { name: person }));
    if (root !== undefined) place.device.changeSettings({ memoryRoot });

    const settings = place.device.settings();
    const shown = {
      name: settings.name,
      folder: place.device.folder,
      person: settings.person ?? 'Me',
      memoryRoot: settings.memoryRoot,
    };
    call.print(
      shown,
      `Device:       ${shown.name}\nFolder:       ${shown.folder}\nPerson:       ${shown.person}\nMemory root:  ${shown.memoryRoot ?? "the vault's"}`,
    );
  },
};
