import type { Command } from 'obsidian';
import type { EditorMarks, Marks } from './marks.ts';

/** The commands on an editor's marks. Each is listed only where it has something to act on. */
export function markCommands(marks: Marks): Command[] {
  const command = (id: string, name: string, action: (marks: EditorMarks) => (() => unknown) | undefined): Command => ({
    id,
    name,
    editorCheckCallback(checking, editor) {
      const own = marks.in(editor);
      const run = own?.parts.length ? action(own) : undefined;
      if (!checking) run?.();
      return run !== undefined;
    },
  });
  const verdicts = [
    ['accept', 'Accept'],
    ['reject', 'Reject'],
  ] as const;
  return [
    command('next-suggestion', 'Go to the next suggested change', (own) => () => own.next()),
    ...verdicts.flatMap(([verdict, verb]) => [
      command(
        `${verdict}-change`,
        `${verb} the suggested change at the cursor`,
        ({ atCursor, review }) => atCursor && (() => review([atCursor], verdict)),
      ),
      command(
        `${verdict}-changes`,
        `${verb} all suggested changes in this note`,
        ({ parts, review }) =>
          () =>
            review(parts, verdict),
      ),
    ]),
  ];
}
