import { resolve } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { FLAG, TEXT, type Command } from './command.ts';
import { placeOf, withSession } from './reach.ts';

export const device: Command = {
  usage: '[--person NAME] [--memory-root DIR] [--home] [--approve PHONE] [--revoke PHONE]',
  summary: "Show or change this device's settings for the vault",
  details: `An empty value ("") takes a setting back.

  --person NAME      your name in transcripts and in channels' members (default: Me)
  --memory-root DIR  keep agents' memory in this folder, which may be outside the vault.
                     Notes are not moved there.
  --home             make this the device that answers phones
  --approve PHONE    answer that phone's messages here
  --revoke PHONE     stop answering them`,
  options: { person: TEXT, 'memory-root': TEXT, home: FLAG, approve: TEXT, revoke: TEXT },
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

    const { home, phones } = await withSession(call, {}, async (session) => {
      for (const option of ['approve', 'revoke']) {
        const name = call.option(option);
        if (name !== undefined) await session.request('approvePhone', { name, approve: option === 'approve' });
      }
      return session.request(call.flag('home') ? 'moveHome' : 'devices', {});
    });

    const settings = place.device.settings();
    const shown = {
      name: settings.name,
      folder: place.device.folder,
      person: settings.person ?? 'Me',
      memoryRoot: settings.memoryRoot,
      home,
      phones,
    };
    call.print(
      shown,
      [
        `Device:       ${shown.name}`,
        `Folder:       ${shown.folder}`,
        `Person:       ${shown.person}`,
        `Memory root:  ${shown.memoryRoot ?? "the vault's"}`,
        `Home:         ${home === shown.name ? 'this device' : (home ?? 'none; --home makes it this device')}`,
        ...phones.map(
          ({ name, state, waiting }) =>
            `Phone:        ${name}, ${state === 'asking' ? `not yet approved (--approve ${name})` : state}${waiting > 0 ? `, ${waiting} waiting` : ''}`,
        ),
      ].join('\n'),
    );
  },
};
