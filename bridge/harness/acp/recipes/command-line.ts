import type { Program } from '../recipe.ts';
import { plainArgs } from './checks.ts';

const isWindows = process.platform === 'win32';

function quote(word: string): string {
  return /^[\w@./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", isWindows ? "''" : "'\\''")}'`;
}

/** A line for the person to paste into their shell, which on Windows is PowerShell. */
export function commandLine(program: Program, args: string[], env: Record<string, string> = {}): string {
  const settings = Object.entries(env).map(([name, value]) =>
    isWindows ? `$env:${name}=${quote(value)};` : `${name}=${quote(value)}`,
  );
  const words = [program.command, ...plainArgs(program), ...args].map(quote);
  return [...settings, ...(isWindows ? ['&'] : []), ...words].join(' ');
}
