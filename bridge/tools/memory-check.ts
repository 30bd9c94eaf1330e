// Whether a note is worth remembering.
import type { Message } from '../../core/message.ts';
import { head } from '../../core/text.ts';
import type { Decide } from '../models/decision.ts';
import { tagged } from './material.ts';

/** From this confidence on, a note that will not matter is declined. */
const SURE = 0.5;
const SHOWN_LENGTH = 2000;

/** A person asks for something to be kept. In other languages the decision node has to see that. */
const ASKS =
  /\b(?:remember|memori[sz]e|don['’]?t forget|do not forget|keep in mind|make a note|note that|merke? dir|nicht vergessen|vergiss nicht|souviens|retiens|n['’]oublie|recuerda|no olvides|lembre|ricorda|onthoud)|запомни|не забудь|[记記]住|覚えて|기억해|จำไว้/i;

/** `asked` is the message being answered, if there is one. With no decision, the note is kept. */
export async function willMatter(
  decide: Decide,
  note: { title: string; body: string },
  asked?: Message,
): Promise<boolean> {
  const isPersons = asked?.kind === 'person' || asked?.meta.origin === 'comment';
  if (isPersons && ASKS.test(asked.text)) return true;
  const decision = await decide({
    task: 'An agent wants to save a note in its long-term memory. Decide whether it will matter in a later conversation.',
    choices: [
      [
        'yes',
        'A lasting fact, preference, decision, plan or lesson; or anything that the person asked to have remembered.',
      ],
      ['no', 'Small talk, a passing state, or a step of the task at hand.'],
    ],
    material: [
      ...(isPersons ? [`What the person said:\n${tagged('message', {}, head(asked.text, SHOWN_LENGTH))}`] : []),
      `The note:\n${tagged('memory', { title: note.title }, head(note.body, SHOWN_LENGTH))}`,
    ].join('\n\n'),
  });
  return decision?.choice !== 'no' || decision.confidence < SURE;
}
