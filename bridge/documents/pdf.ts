// PDF.js uses iterator helpers, which Node 20 lacks.
import 'core-js/es/iterator/index.js';
import { getDocument, InvalidPDFException, PasswordException, type PDFPageProxy, VerbosityLevel } from 'unpdf/pdfjs';
import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import type { CharacterMaps } from './character-maps.ts';
import type { Part } from './part.ts';
import { pageText } from './pdf-layout.ts';
import { mendWords } from './pdf-words.ts';

const DAMAGED_PAGE = '[This page is damaged.]';
const hasText = (page: string) => page !== '' && page !== DAMAGED_PAGE;

const annotationSchema = z.object({
  subtype: z.string().nullish(),
  fieldName: z.string().optional(),
  alternativeText: z.string().optional(),
  fieldValue: z.union([z.string(), z.array(z.string())]).nullish(),
  password: z.boolean().optional(),
  contentsObj: z.object({ str: z.string() }).optional(),
});

/**
 * A part for each page; with `only`, the other pages may be left empty. PDF.js runs a file's scripts only in its
 * viewer, and is given nothing to fetch with.
 */
export async function readPdf(bytes: Buffer, maps: CharacterMaps, only?: number): Promise<Part[]> {
  const missingMaps: string[] = [];
  const hasHeader = bytes.subarray(0, 1024).includes('%PDF-');
  const task = getDocument({
    data: new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length),
    verbosity: VerbosityLevel.ERRORS,
    useSystemFonts: true,
    disableFontFace: true,
    useWorkerFetch: false,
    useWasm: false,
    BinaryDataFactory: class {
      async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
        const map = kind === 'cMapUrl' && (await maps(filename));
        if (map) return map;
        if (kind === 'cMapUrl') missingMaps.push(filename.replace('.bcmap', ''));
        throw new Error(`${filename} is not in this build`);
      }
    },
  });
  try {
    const pdf = await task.promise.catch((error: unknown) => Promise.reject(refusal(error, hasHeader)));
    const pages = Array.from({ length: pdf.numPages }, () => '');
    const first = Math.min(only ?? 1, pages.length) - 1;
    // An empty page is told from a scanned document by reading on to one that has text.
    for (let count = 0; count < pages.length; count++) {
      const at = (first + count) % pages.length;
      const text = await pdf
        .getPage(at + 1)
        .then(textOf)
        .catch(() => DAMAGED_PAGE);
      pages[at] = text;
      if (only && hasText(text)) break;
    }
    const encoding = missingMaps[0] && `the encoding ${missingMaps[0]}, which Vaultroom does not have`;
    if (!pages.some(hasText)) {
      if (encoding) throw new Error(`Its text is in ${encoding}. Print it to a new PDF.`);
      if (pages.length === 0 || pages.includes(DAMAGED_PAGE)) throw refusal('no page can be read', true);
      throw new Error('It has no text: its pages are scans, pictures or blank. Run it through OCR, such as OCRmyPDF.');
    }
    if (encoding) pages[first] = `[Text is missing from this PDF: some is in ${encoding}.]\n\n${pages[first]}`;
    return mendWords(pages).map((text, at) => ({ page: at + 1, text }));
  } finally {
    await task.destroy();
  }
}

function refusal(cause: unknown, hasHeader: boolean): Error {
  if (cause instanceof PasswordException) return new Error('It is protected by a password. Save a copy without one.');
  if (cause instanceof InvalidPDFException && !hasHeader) return new Error('It is not a PDF, whatever its name.');
  const detail = oneLine(messageOf(cause), 100).replace(/\.$/, '');
  return new Error(`It is damaged (${detail}). Download or export it again.`, { cause });
}

async function textOf(page: PDFPageProxy): Promise<string> {
  const [{ items }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations().catch(() => [])]);
  page.cleanup();
  const added = new Set(annotations.flatMap(annotationText));
  return [pageText(items.filter((item) => 'str' in item)), [...added].join('\n')].filter(Boolean).join('\n\n');
}

/** What people typed into a form or a comment, which is not in the page's own text. */
function annotationText(annotation: unknown): string[] {
  const { subtype, fieldName, alternativeText, fieldValue, password, contentsObj } =
    annotationSchema.safeParse(annotation).data ?? {};
  if (subtype === 'Widget') {
    const value = oneLine([fieldValue ?? []].flat().join(', '));
    return value && value !== 'Off' && !password
      ? [`[Field ${oneLine(alternativeText || fieldName || '')}: ${value}]`]
      : [];
  }
  const comment = subtype === 'Link' || subtype === 'Popup' ? '' : oneLine(contentsObj?.str ?? '');
  return comment ? [`[Comment: ${comment}]`] : [];
}
