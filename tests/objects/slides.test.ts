import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDeck } from '../../bridge/objects/slides/deck.ts';
import { planDeck, planNewDeck, showDeck } from '../../bridge/objects/slides/slides.ts';

const edit = (text, ...edits) => planDeck(text, edits, () => true).text;
const outline = (text) => parseDeck(text).slides.map(({ elements }) => elements.map((block) => block.text));
const DECK =
  '---\ntype: slides\n---\n# One\nIntro\n\n\n----\n\n## Two\n\n- a\n  - inner\n- b\n- c\n\n---\n\n![[p.png]]\n';

test('--- separates nothing in properties, code, comments, maths or quotes, or under a heading', () => {
  const elements = [
    'Title\n---',
    '```\n\n---\n\n```',
    '%%\n\n---\n\n%%',
    '$$\na\n\n---\n$$',
    '> a\n>\n> ---',
    '***',
    '| a |\n|---|\n| b |',
  ];
  const { slides } = parseDeck(`\uFEFF---\na: b\n---\n${elements.join('\n\n')}\n\n---\n\nLast`);
  expect(slides.map((slide) => slide.elements.map(({ text }) => text))).toEqual([elements, ['Last']]);
  expect(slides[0].elements.map(({ kind }) => kind).join()).toBe('heading,code,comment,maths,quote,rule,table');
});

describe.each(['\n', '\r\n', '\r'])('with the line end %j', (lineEnd) => {
  const saved = (text) => `\uFEFF${text.replaceAll('\n', lineEnd)}`;
  test.each([
    [{ op: 'replace', at: '1.1', text: '# Uno' }, '# One', '# Uno'],
    [{ op: 'replace', at: '1.1', text: 'Plain' }, '# One', 'Plain\n'],
    [{ op: 'replace', at: '2.3', text: '- x\n- y' }, '- b', '- x\n- y'],
    [{ op: 'add', at: '2.4', text: '- d' }, '- c', '- c\n- d'],
    [{ op: 'add', at: '2.4', text: 'After' }, '- c', '- c\n\nAfter'],
    [{ op: 'add', at: '2.0', text: 'Top' }, '## Two', 'Top\n\n## Two'],
    [{ op: 'remove', at: '2.3' }, '- b\n', ''],
    [{ op: 'move', at: '2.4', to: '2.1' }, '- a\n  - inner\n- b\n- c', '- c\n- a\n  - inner\n- b'],
    [{ op: 'add', text: '# Four\n\n---\n\n# Five\n' }, 'png]]', 'png]]\n\n---\n\n# Four\n\n---\n\n# Five'],
    [{ op: 'add', at: '0', text: '# Zero' }, '# One', '# Zero\n\n---\n\n# One'],
    [{ op: 'remove', at: '1' }, '# One\nIntro\n\n\n----\n\n', ''],
    [{ op: 'remove', at: '3' }, '\n\n---\n\n![[p.png]]', ''],
    [{ op: 'replace', at: '1', text: '# One\n\nOutro' }, 'Intro', 'Outro'],
  ])('%j changes no other byte', (one, from, to) => {
    expect(edit(saved(DECK), one)).toBe(saved(DECK.replace(from, to)));
  });
});

test('all numbers of a call are those that were read', () => {
  const text = edit(
    DECK,
    { op: 'remove', at: '1' },
    { op: 'move', at: '3', to: '0' },
    { op: 'move', at: '2.3', to: '3' },
  );
  expect(outline(text)).toEqual([
    ['![[p.png]]', '- b'],
    ['## Two', '- a\n  - inner', '- c'],
  ]);
});

test.each([
  [[{ op: 'remove', at: '4' }], /edits.0: there is no slide 4/],
  [[{ op: 'remove', at: '2.9' }], /slide 2 has 4 elements/],
  [[{ op: 'replace', at: '1.1', text: '```js\nopen' }], /Close every code block/],
  [[{ op: 'add', at: '1.1', text: 'a\n\n---\n\nb' }], /starts a slide/],
  [
    [
      { op: 'remove', at: '2' },
      { op: 'add', at: '2.1', text: 'x' },
    ],
    /edits.1: one edit changes a slide/,
  ],
  [
    [
      { op: 'remove', at: '2.1' },
      { op: 'move', at: '2.1', to: '1' },
    ],
    /earlier edit/,
  ],
])('%j is refused', (edits, cause) => expect(() => edit(DECK, ...edits)).toThrow(cause));

test('a new deck has its type, a first slide, and the content after its template', () => {
  const made = (...args) => planNewDeck('Plan', ...args).text;
  expect(made('')).toBe('---\ntype: slides\n---\n# Plan\n');
  expect(outline(made('---\n# A\n\n---\n\n# B'))).toEqual([['# A'], ['# B']]);
  expect(outline(made('# B', '---\ntheme: x\n---\n# Cover\n'))).toEqual([['# Cover'], ['# B']]);
  expect(edit('---\na: b\n---', { op: 'add', text: '# A' })).toBe('---\na: b\n---\n# A\n');
});

describe("a person's elements", () => {
  const { text, marks } = planNewDeck('', '# One\n\n- a\n- b\n- c\n- d\n\n---\n\n# Two\n\nEnd');
  const isMarked = (mark) => marks.includes(mark);
  const starred = (now) => [...showDeck(now, isMarked).matchAll(/^\[([\d.]+) .*\*\]/gm)].map(([, at]) => at).join(' ');

  test('are those that they changed, added, copied or moved', () => {
    expect(starred(text.replaceAll('\n', '\r\n'))).toBe('');
    expect(starred(text.replace('- b', '- B'))).toBe('1 1.3');
    expect(starred(text.replace('# One', 'New\n\n---\n\n# One'))).toBe('1 1.1');
    expect(starred(text.replace('- a\n- b\n- c', '- b\n- c\n- a'))).toBe('1 1.4');
    expect(starred(text.replace('End', 'End\n\n- a'))).toBe('1 1.2 2 2.3');
  });

  test('wait, while the rest of a rewritten slide lands, and stay theirs', () => {
    const now = text.replace('- b', '- mine');
    const plan = planDeck(now, [{ op: 'replace', at: '1', text: '# Uno\n\n- A\n- B\n- c\n- d\n- e' }], isMarked);
    expect(outline(plan.direct)[0]).toEqual(['# Uno', '- A', '- mine', '- c', '- d', '- e']);
    expect(plan.text).toBe(plan.direct.replace('mine', 'B'));
    const next = (one) => planDeck(plan.direct, [one], (mark) => plan.marks.includes(mark)).direct !== plan.direct;
    expect(['1.2', '1.3', '1', '2'].map((at) => next({ op: 'remove', at }))).toEqual([true, false, false, true]);
  });
});

test('an edit does to the text what it does to a list of lists, and never lands on what a person wrote', async () => {
  const forms = [
    (n) => `## H${n}`,
    (n) => `P${n}\nmore`,
    (n) => `- L${n}`,
    (n) => `\`\`\`\n${n}\n\n---\n\`\`\``,
    (n) => `S${n}\n---`,
    (n) => `> Q${n}`,
  ];
  const form = fc.constantFrom(...forms);
  const deck = fc.array(fc.array(form, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 4 });
  const op = fc.constantFrom('add', 'replace', 'remove', 'move');
  await fc.assert(
    fc.asyncProperty(
      deck,
      op,
      fc.boolean(),
      fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
      form,
      async (shape, op, isSlide, picks, fresh) => {
        let count = 0;
        const slides = shape.map((slide) => slide.map((make) => make(count++)));
        const text = `---\na: b\n---\n\n${slides.map((slide) => slide.join('\n\n\n')).join('\n\n---\n\n')}\n`;
        const [s, t] = [picks[0] % slides.length, picks[1] % slides.length];
        const [e, f] = [picks[2] % slides[s].length, picks[3] % slides[t].length];
        const one = {
          op,
          text: fresh('new'),
          at: isSlide ? `${s + 1}` : `${s + 1}.${e + 1}`,
          to: isSlide ? `${t + 1}` : `${t + 1}.${f + 1}`,
        };

        const [subject, target, added] = isSlide
          ? [slides[s], slides[t], [one.text]]
          : [slides[s][e], slides[t][f], one.text];
        const change = (row) =>
          row.flatMap((item) => [
            ...(item !== subject || op === 'add' ? [item] : []),
            ...(item === subject && (op === 'add' || op === 'replace') ? [added] : []),
            ...(item === target && op === 'move' ? [subject] : []),
          ]);
        const wanted = isSlide ? change(slides) : slides.map(change);
        const plan = planDeck(text, [one], () => false);
        expect(outline(plan.text)).toEqual(wanted.length > 0 ? wanted : [[]]);
        expect(
          outline(plan.direct)
            .flat()
            .filter((element) => element !== one.text),
        ).toEqual(slides.flat());
      },
    ),
    { numRuns: 150 },
  );
});
