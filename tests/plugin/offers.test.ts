import { expect, test } from 'vitest';
import { nextId } from '../../core/message-id.ts';
import { offersOf } from '../../plugin/ui/offers.ts';

const message = (minute, kind, meta) => ({ id: nextId(1.8e12 + minute * 60_000), kind, text: '', meta });
const offer = (minute) => message(minute, 'event', { by: 'vaultroom', comment: 'key', offer: ['ada'] });
const buttons = (...messages) => [...offersOf(messages, true).keys()];

test('of two devices’ offers of one comment the first has the button, until either is answered', () => {
  const [first, second] = [offer(0), offer(1)];
  expect(buttons(first, second)).toEqual([first.id]);
  expect(buttons(first, second, message(2, 'agent', { by: 'ada', re: second.id }))).toEqual([]);
});

test('a comment typed on another device needs no offer, but the same words days later do', () => {
  const typed = message(0, 'event', { by: 'me', comment: 'key' });
  const later = offer(3 * 24 * 60);
  expect(buttons(typed, offer(1), later)).toEqual([later.id]);
});
