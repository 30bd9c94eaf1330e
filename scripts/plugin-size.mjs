/** Obsidian Sync skips a larger file, and the person's other devices then keep the old plugin. */
const PLUGIN_BYTES = 5_000_000;

/** @param {number} bytes the size of main.js */
export function checkPluginSize(bytes) {
  if (bytes >= PLUGIN_BYTES) {
    throw new Error(
      `main.js is ${bytes} bytes and must stay under ${PLUGIN_BYTES}. Move a heavy part out of the bundle.`,
    );
  }
}
