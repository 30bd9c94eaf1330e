import * as fs from 'node:fs';
import * as z from 'zod';
import { localDay } from '../../core/layout.ts';
import { tokensOf, usageSchema } from '../../core/message.ts';
import type { Spent } from '../../core/protocol.ts';
import { appendFile, ifExists } from '../vault/files.ts';
import type { Device } from './device.ts';
import { parseLines } from './json-lines.ts';

const FOLDER = 'spending';

const lineSchema = z.union([
  /** `by` is an agent's id, or with `purpose` the room itself. */
  z.object({ by: z.string(), purpose: z.string().optional(), model: z.string(), usage: usageSchema }),
  /** Something that is counted by the day. */
  z.object({ mark: z.string() }),
]);
type Line = z.infer<typeof lineSchema>;

interface Day {
  /** How much of the file has been taken in. */
  bytes: number;
  rows: Map<string, Spent>;
  marks: Map<string, number>;
}

export interface Budget {
  dailyBudget: number;
  dailyTokens: number;
}

/** What this device has spent: one file a day, one JSON line a model call or turn. Any of its processes may append. */
export class Spending {
  readonly #device: Device;
  readonly #budget: () => Budget;
  readonly #days = new Map<string, Day>();

  constructor(device: Device, budget: () => Budget) {
    this.#device = device;
    this.#budget = budget;
  }

  /** It never throws: what was paid for is not to be lost over its record. */
  record(line: Line): void {
    try {
      appendFile(this.#path(localDay(Date.now())), `${JSON.stringify(line)}\n`);
    } catch (error) {
      this.#device.log('recording what was spent', error);
    }
  }

  /** How often `mark` was recorded today, or in the last `days` days. */
  count(mark: string, days = 1): number {
    const dayOf = (back: number) => this.#read(localDay(new Date().setDate(new Date().getDate() - back)));
    return Array.from({ length: days }, (_, back) => dayOf(back).marks.get(mark) ?? 0).reduce((a, b) => a + b);
  }

  /** Today's dollars, and its tokens on models that have no price. */
  today(): { cost: number; unpriced: number } {
    const rows = [...this.#read(localDay(Date.now())).rows.values()];
    const sum = (key: 'cost' | 'unpriced') => rows.reduce((total, row) => total + row[key], 0);
    return { cost: Number(sum('cost').toFixed(9)), unpriced: sum('unpriced') };
  }

  /** The setting that today has reached, if any. */
  reached(): keyof Budget | undefined {
    const [{ cost, unpriced }, { dailyBudget, dailyTokens }] = [this.today(), this.#budget()];
    return cost >= dailyBudget ? 'dailyBudget' : unpriced >= dailyTokens ? 'dailyTokens' : undefined;
  }

  isOverBudget(): boolean {
    return this.reached() !== undefined;
  }

  /** A row for each day and spender, today's first. */
  rows(days: number): Spent[] {
    const first = localDay(new Date().setDate(new Date().getDate() - days + 1));
    const names = ifExists(() => fs.readdirSync(this.#device.path(FOLDER))) ?? [];
    const wanted = names
      .flatMap((name) => /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1] ?? [])
      .filter((day) => day >= first);
    return wanted
      .sort()
      .reverse()
      .flatMap((day) => [...this.#read(day).rows.values()].map((row) => ({ ...row })));
  }

  #path(day: string): string {
    return this.#device.path(`${FOLDER}/${day}.jsonl`);
  }

  #read(day: string): Day {
    const size = fs.statSync(this.#path(day), { throwIfNoEntry: false })?.size ?? 0;
    const cached = this.#days.get(day);
    const known: Day = cached && cached.bytes <= size ? cached : { bytes: 0, rows: new Map(), marks: new Map() };
    this.#days.set(day, known);
    if (known.bytes === size) return known;
    const added = fs.readFileSync(this.#path(day)).subarray(known.bytes);
    const whole = added.subarray(0, added.lastIndexOf('\n') + 1);
    known.bytes += whole.length;
    for (const line of parseLines(whole.toString(), lineSchema)) {
      if ('mark' in line) {
        known.marks.set(line.mark, (known.marks.get(line.mark) ?? 0) + 1);
        continue;
      }
      const { by, purpose, usage } = line;
      const key = `${by}/${purpose}`;
      const row = known.rows.get(key) ?? { day, by, purpose, calls: 0, input: 0, output: 0, cost: 0, unpriced: 0 };
      row.calls++;
      row.input += tokensOf(usage) - usage.output;
      row.output += usage.output;
      row.cost += usage.cost ?? 0;
      row.unpriced += usage.cost ? 0 : tokensOf(usage);
      known.rows.set(key, row);
    }
    return known;
  }
}
