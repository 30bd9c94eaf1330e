import { formatCost } from '../../core/money.ts';
import { TEXT, type Command } from './command.ts';
import { withSession } from './reach.ts';

export const cost: Command = {
  usage: '[--days N]',
  summary: 'Show what this device has spent, by day and agent',
  details: '  --days N  how many days, today included (default: 7)',
  options: { days: TEXT },
  async run(call) {
    const days = call.option('days') ?? '7';
    if (!/^[1-9]\d{0,2}$/.test(days)) throw new Error('--days must be a whole number from 1 to 999.');
    const spending = await withSession(call, {}, (session) => session.request('spending', { days: Number(days) }));
    const { rows, today, dailyBudget, dailyTokens, reached } = spending;
    const count = (amount: number) => amount.toLocaleString('en');
    const table = [
      ['Day', 'Who', 'Calls', 'Tokens in', 'Out', 'Cost'],
      ...rows.map((row) => [
        row.day,
        row.purpose ? `(${row.purpose})` : row.by,
        ...[row.calls, row.input, row.output].map(count),
        row.cost > 0 ? formatCost(row.cost) : 'no price',
      ]),
    ];
    const widthOf = (column: number) => Math.max(...table.map((row) => row[column]?.length ?? 0));
    const widths = (table[0] ?? []).map((_, column) => widthOf(column));
    const lines = table.map((row) =>
      row.map((cell, column) => cell[column < 2 ? 'padEnd' : 'padStart'](widths[column] ?? 0)).join('  '),
    );
    const standing = [
      `Today: ${formatCost(today.cost)} of $${dailyBudget}`,
      today.unpriced > 0
        ? `, and ${count(today.unpriced)} of ${count(dailyTokens)} tokens on models with no price.`
        : '.',
      reached ? ` That is all of ${reached}, so agents answer only when a person asks.` : '',
    ];
    call.print(spending, [...(rows.length > 0 ? [...lines, ''] : []), standing.join('')].join('\n'));
  },
};
