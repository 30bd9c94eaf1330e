// The part of the protocol that computes and exports sheets.
import * as z from 'zod';

/** A cell that shows something other than its source. Both numbers count from 0, with the header. */
const shownCell = z.object({ row: z.number(), column: z.number(), text: z.string(), formula: z.string().optional() });
export type ShownCell = z.infer<typeof shownCell>;

export const SHEET_REQUESTS = {
  /** For each table in a stretch of a note, in order. */
  computeTables: {
    params: z.object({ markdown: z.string() }),
    result: z.object({ tables: z.array(z.array(shownCell)) }),
  },
  /** Writes an .xlsx file beside the sheet, under a name that is free, and gives its path. */
  exportSheet: { params: z.object({ path: z.string() }), result: z.object({ path: z.string() }) },
} as const;
