import { loadPrism } from 'obsidian';
import * as z from 'zod';
import type { Token, Tokenise } from '../../ui/markdown/reading-host.ts';

type Stream = string | Stream[] | { type: string; alias?: string | string[]; content: Stream };

interface Prism {
  languages: Record<string, unknown>;
  tokenize(code: string, grammar: object): Stream;
}

const prismSchema = z.custom<Prism>(
  (value) => z.object({ languages: z.object({}), tokenize: z.function() }).safeParse(value).success,
);

/** Only Prism's tokens are used. Its HTML, and the hooks that other plugins add to that, are not. */
export async function loadTokeniser(): Promise<Tokenise> {
  const prism = prismSchema.parse(await loadPrism());
  return (code, language) => {
    const name = language.toLowerCase();
    const grammar = Object.hasOwn(prism.languages, name) && prism.languages[name];
    return grammar && typeof grammar === 'object' ? tokensOf(prism.tokenize(code, grammar)) : [code];
  };
}

function tokensOf(stream: Stream): Token[] {
  if (typeof stream === 'string') return [stream];
  if (Array.isArray(stream)) return stream.flatMap(tokensOf);
  return [{ kinds: [stream.type, stream.alias ?? []].flat().join(' '), content: tokensOf(stream.content) }];
}
