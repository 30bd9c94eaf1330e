// The person's choice of models in opencode. Without it, someone who set up a local model would get a hosted one.
import { join, resolve } from 'node:path';
import JSON5 from 'json5';
import * as z from 'zod';
import { textOf } from '../../../device/lockdown-files.ts';
import { personalHome } from './environment.ts';

/** In the order in which opencode reads them. */
const FILES = ['config.json', 'opencode.json', 'opencode.jsonc'];

const Models = z.object({
  model: z.string().optional(),
  small_model: z.string().optional(),
  provider: z.record(z.string(), z.unknown()).optional(),
  enabled_providers: z.array(z.string()).optional(),
  disabled_providers: z.array(z.string()).optional(),
});
type Models = z.infer<typeof Models>;

function readModels(file: string, folder: string): Models {
  // A file is named from the settings' own folder, and ours lie elsewhere.
  const anchor = (_key: string, value: unknown) =>
    typeof value === 'string'
      ? value.replace(/\{file:([^~}][^}]*)\}/g, (_all, path: string) => `{file:${resolve(folder, path)}}`)
      : value;
  try {
    return Models.parse(JSON5.parse(textOf(file)?.trim() || '{}', anchor));
  } catch (cause) {
    throw new Error(`opencode's settings in ${file} could not be read. Run opencode to see the mistake.`, { cause });
  }
}

/** Those settings and no others, with the variables that they name. */
export function personalModels(env: NodeJS.ProcessEnv): { models: Models; variables: NodeJS.ProcessEnv } {
  const home = personalHome(env);
  const files = [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'), join(home, '.opencode')].flatMap(
    (folder) => FILES.map((name) => readModels(join(folder, name), folder)),
  );
  const models = files.reduce((all, one) => ({ ...all, ...one, provider: { ...all.provider, ...one.provider } }));
  const names = JSON.stringify(models).match(/(?<=\{env:)\w+(?=\})/g) ?? [];
  return { models, variables: Object.fromEntries(names.map((name) => [name, env[name]])) };
}
