import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** IronCalc's WebAssembly. */
export function formulaEngine() {
  return readFileSync(createRequire(import.meta.url).resolve('@ironcalc/wasm/wasm_bg.wasm'));
}
