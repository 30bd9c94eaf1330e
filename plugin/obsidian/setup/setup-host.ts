// SEAM setup
import type { App } from 'obsidian';
import type { SetupHost } from '../../ui/first-run/setup-host.ts';

export function setupHost(app: App): SetupHost {
  void app;
  return {};
}
