import type { SettingDefinitionRender } from 'obsidian';
import { attempt } from '../rows.ts';
import type { SettingsState } from '../state.ts';

const DESC = 'Lets it fetch web pages, on this device only. It asks you before each new host.';

/** The switch for an agent's `web_fetch`. */
export function webRow(state: SettingsState, agent: string): SettingDefinitionRender {
  const { web } = state;
  const grant = () => web.value?.agents.find((one) => one.agent === agent);
  return {
    name: 'Web access',
    desc: DESC,
    render(setting) {
      let unfollow = () => {};
      setting.addToggle((toggle) => {
        let isShowing = false;
        toggle.onChange((on) => {
          if (isShowing) return;
          attempt(async () => void (await state.request('setWeb', { agent, on }).finally(() => web.refresh())));
        });
        unfollow = web.store.follow(({ error = null }) => {
          const { on = false, allowed = [] } = grant() ?? {};
          // Obsidian reports a value that is set as a change too.
          isShowing = true;
          toggle.setValue(on);
          isShowing = false;
          setting.setDesc(allowed.length > 0 ? `${DESC} Allowed without asking: ${allowed.join(', ')}.` : DESC);
          setting.setErrorMessage(error);
        });
      });
      const unwatch = web.watch();
      return () => {
        unfollow();
        unwatch();
      };
    },
  };
}
