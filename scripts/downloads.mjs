// Where the tests and benchmarks keep Transformers.js and its models.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { project } from './setup.mjs';

export const DOWNLOADS = join(project, 'node_modules', '.cache', 'vaultroom');

/** @type {{ name: string, version: string }} */
export const TRANSFORMERS = JSON.parse(fs.readFileSync(join(project, 'bridge/models/transformers.json'), 'utf8'));

export function hasTransformers() {
  const manifest = join(DOWNLOADS, 'node_modules', TRANSFORMERS.name, 'package.json');
  return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).version === TRANSFORMERS.version;
}

/**
 * What a bridge with a clean environment needs to run a local model, and to download one on this machine's network.
 * @returns {Record<string, string>}
 */
export function localModelEnv() {
  const network = /^(NODE_EXTRA_CA_CERTS|NODE_USE_ENV_PROXY|HTTPS?_PROXY|NO_PROXY|HF_ENDPOINT|HF_HUB_\w+)$/i;
  const kept = Object.entries(process.env).flatMap(([name, value]) =>
    network.test(name) && value ? [[name, value]] : [],
  );
  return { ...Object.fromEntries(kept), VAULTROOM_DOWNLOADS: DOWNLOADS };
}
