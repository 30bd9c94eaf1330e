import type { SettingDefinitionRender } from 'obsidian';
import { describeService, type ServiceStatus } from '../../../../core/service-protocol.ts';
import { faultOf } from '../rows.ts';
import type { SettingsState } from '../state.ts';

const PURPOSE = 'Keeps jobs running while Obsidian is closed. Set on each device.';
const POLL_MS = 2000;

export function serviceRow(state: SettingsState): SettingDefinitionRender {
  return {
    name: 'Start at login',
    desc: PURPOSE,
    aliases: ['service', 'background', 'schedule', 'jobs'],
    render(setting) {
      let timer: number | undefined;
      // The timer ends with the row's window, where this row's clean-up may not run.
      const { win } = setting.settingEl;
      setting.descEl.ariaLive = 'polite';
      setting.addToggle((toggle) => {
        let [isOn, asked] = [false, 0];
        const show = (status: ServiceStatus) => {
          const text = `${PURPOSE} ${describe(status)}`;
          if (setting.descEl.textContent !== text) setting.setDesc(text);
          isOn = status.installed;
          toggle.setValue(isOn).setDisabled(!isOn && status.unavailable !== undefined);
        };
        // A bridge that is handing over cannot be asked, and the next look finds the new one.
        const look = (turn = asked) =>
          state.request('service', {}).then(
            (status) => turn === asked && show(status),
            () => undefined,
          );
        toggle.setDisabled(true).onChange(async (install) => {
          // `setValue` calls this too.
          if (install === isOn) return;
          isOn = install;
          asked++;
          setting.setErrorMessage(null).setDesc(`${PURPOSE} ${install ? 'Starting…' : 'Stopping…'}`);
          await state.request('service', { install }).catch((error: unknown) => {
            setting.setErrorMessage(faultOf(error));
          });
          await look();
        });
        void look();
        timer = win.setInterval(() => void look(), POLL_MS);
      });
      return () => win.clearInterval(timer);
    },
  };
}

function describe(status: ServiceStatus): string {
  if (!status.installed) return status.unavailable ?? '';
  const names = status.variables?.join(', ');
  return `${describeService(status)}${names ? ` Copied from the environment to the device folder: ${names}.` : ''}`;
}
