import { Notice, type SettingDefinitionPage, type SettingDefinitionRender } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import type { Devices, Phone } from '../../../core/phone-protocol.ts';
import type { Session } from '../../../core/protocol.ts';

/** For the settings tab: which device answers phones, and which phones this one answers. */
export function phonesPage(request: Session['request'], devices: Devices | undefined): SettingDefinitionPage {
  const phones = devices?.phones.map((phone) => phoneRow(request, phone)) ?? [];
  const none = { name: 'No phone has written yet', desc: 'Send a message from one, and let the vault sync.' };
  return {
    type: 'page',
    name: 'Phones',
    desc: 'Answer messages that are written on a phone or a tablet.',
    items: devices
      ? [homeRow(request, devices), { type: 'group', heading: 'Answered here', items: phones.length ? phones : [none] }]
      : [],
  };
}

function homeRow(request: Session['request'], { name, home }: Devices): SettingDefinitionRender {
  const answerer = home === name ? `This device, ${name},` : (home ?? 'No device');
  return {
    name: 'Home device',
    desc: `${answerer} answers phones. Choose a computer that is usually on.`,
    render(setting) {
      if (home === name) return;
      setting.addButton((button) => button.setButtonText('Answer here').onClick(() => report(request('moveHome', {}))));
    },
  };
}

function phoneRow(request: Session['request'], { name, state, waiting }: Phone): SettingDefinitionRender {
  const label = { asking: 'Not yet approved', approved: 'Approved', declined: 'Declined' }[state];
  return {
    name,
    desc: waiting > 0 ? `${label}. Messages waiting: ${waiting}.` : `${label}.`,
    render(setting) {
      setting.addToggle((toggle) =>
        toggle.setValue(state === 'approved').onChange((approve) => report(request('approvePhone', { name, approve }))),
      );
    },
  };
}

function report(task: Promise<unknown>): void {
  task.catch((error) => new Notice(messageOf(error)));
}
