import { expect, test } from 'vitest';
import { cronInWords } from '../../core/cron-words.ts';
import { whenInWords } from '../../core/job-words.ts';

test.each([
  ['0 6 * * 1-5', 'On weekdays at 06:00'],
  ['0 6 * * MON-FRI', 'On weekdays at 06:00'],
  ['30 8,18 * * *', 'Every day at 08:30 and 18:30'],
  ['0 9 * * 7,6', 'On Saturdays and Sundays at 09:00'],
  ['0 9 * * 0-7', 'Every day at 09:00'],
  ['* * * * *', 'Every minute'],
  ['*/15 * * * 1', 'Every 15 minutes on Mondays'],
  ['@hourly', 'Every hour'],
  ['5 */6 * * *', 'Every 6 hours at :05'],
  ['0 9-17 * * 1-5', 'Every hour from 09:00 to 17:00 on weekdays'],
  ['0 9 1,15 * *', 'On days 1 and 15 of each month at 09:00'],
  ['0 9 24 12 *', 'On 24 December at 09:00'],
])('says %s in words', (cron, words) => expect(cronInWords(cron)).toBe(words));

test.each(['*/45 * * * *', '0 9 1 * 1', '0 9 L * *', '0 9 * * 5#2', '0 0 6 * * *', '0 25 * * *', '*/0 * * * *', ''])(
  'leaves "%s" as it was written',
  (cron) => expect(cronInWords(cron)).toBe(`Cron ${cron}`),
);

test('says an instant by the calendar days of the reader', () => {
  const now = new Date(2027, 0, 4, 23, 0).getTime();
  const at = (...parts) => whenInWords(new Date(2027, ...parts).toISOString(), now);
  expect(at(0, 4, 23, 0, 20)).toBe('in under a minute');
  expect(at(0, 4, 22, 55)).toBe('5 minutes ago');
  expect(at(0, 5, 6, 0)).toBe('tomorrow at 06:00');
  expect(at(0, 6, 0, 30)).toBe('on Wednesday at 00:30');
  expect(at(0, 11, 6, 0)).toBe('on 11 Jan 2027 at 06:00');
});
