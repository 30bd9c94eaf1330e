import * as fs from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { appendFile, ifExists } from '../vault/files.ts';
import { parseLines } from './json-lines.ts';

/** JSON lines in a file a day. A file is deleted when nothing has been added to it for `keptDays`. */
export class DayLog {
  readonly #folder: string;
  readonly #keptMs: number;
  #prunedOn = '';

  constructor(folder: string, keptDays: number) {
    this.#folder = folder;
    this.#keptMs = keptDays * 86_400_000;
  }

  append(time: number, line: unknown): void {
    appendFile(this.#path(time), `${JSON.stringify(line)}\n`);
    if (this.#prunedOn === this.#path(Date.now())) return;
    this.#prunedOn = this.#path(Date.now());
    for (const file of fs.readdirSync(this.#folder).map((name) => join(this.#folder, name)))
      if (Date.now() - fs.statSync(file).mtimeMs > this.#keptMs) fs.rmSync(file, { force: true });
  }

  /** The lines of that day which hold `part`. The others are not parsed. */
  read<Schema extends z.ZodType>(time: number, part: string, schema: Schema): z.output<Schema>[] {
    const lines = (ifExists(() => fs.readFileSync(this.#path(time), 'utf8')) ?? '').split('\n');
    return parseLines(lines.filter((line) => line.includes(part)).join('\n'), schema);
  }

  /** Days are UTC's, so that a journey loses no line. */
  #path(time: number): string {
    return join(this.#folder, `${new Date(time).toISOString().slice(0, 10)}.jsonl`);
  }
}
