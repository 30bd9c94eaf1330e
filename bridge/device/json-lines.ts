import type * as z from 'zod';

/** The lines of a file that is only appended to. One that a crash tore is passed over. */
export function parseLines<Schema extends z.ZodType>(text: string, schema: Schema): z.output<Schema>[] {
  return text.split('\n').flatMap((line) => {
    try {
      return line === '' ? [] : [schema.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}
