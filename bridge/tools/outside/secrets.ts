// Keys come in variables, headers, arguments and addresses, and servers quote them in their errors.
import type { Definition } from './definition.ts';

const SECRET_NAME = /key|token|secret|passw|pwd$|credential|auth|cookie|(?:^|_)pat$/i;
/** Hiding anything shorter would riddle ordinary text. */
const SHORTEST = 6;
const TOKEN = /(?=[\w-]*\d)[\w-]{20,}/g;

/** What may be shown of where a server is. */
export function whereOf(definition: Definition): string {
  if ('url' in definition) return new URL(definition.url).origin;
  const { command, args } = definition;
  const flags = args[0] === '-y' ? 1 : 0;
  const shown = args.slice(0, flags + (/^[@\w/][\w@./-]*$|^\w:\\/.test(args[flags] ?? '') ? 1 : 0));
  const [program = '', ...typedAfter] = command.split(/ (?=-)/);
  const isCut = typedAfter.length > 0 || shown.length < args.length;
  return hideInFailure(definition, [program, ...shown, ...(isCut ? ['…'] : [])].join(' '));
}

/** Hides what is surely secret. A variable may as well hold a folder or an id, which a result needs. */
export function hideInResult(definition: Definition, text: string): string {
  return hide(text, secretsOf(definition));
}

/** Hides whatever might be secret. */
export function hideInFailure(definition: Definition, text: string): string {
  const words = 'url' in definition ? [definition.url] : definition.args;
  return hide(text, [
    ...secretsOf(definition),
    ...namedValues(definition).map(([, value]) => value),
    ...words.flatMap((word) => word.match(TOKEN) ?? []),
  ]);
}

function namedValues(definition: Definition): [string, string][] {
  if ('url' in definition) return [...Object.entries(definition.headers), ...new URL(definition.url).searchParams];
  return Object.entries(definition.env);
}

function secretsOf(definition: Definition): string[] {
  const args = 'url' in definition ? [] : definition.args;
  const inArgs = args.flatMap((arg, at): [string, string][] => {
    const [, name, value] = /(?:^|[?&])([\w-]+)[=:] ?(.+)$/.exec(arg) ?? [];
    return name && value ? [[name, value]] : arg.startsWith('-') ? [[arg, args[at + 1] ?? '']] : [];
  });
  const named = namedValues(definition);
  const passwords = [...named.map(([, value]) => value), ...args].flatMap(
    (text) => /:\/\/[^/:@]*:([^@]+)@/.exec(text)?.[1] ?? [],
  );
  const keys = [...named, ...inArgs].flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : []));
  return [...passwords, ...keys, ...keys.map((key) => key.replace(/^(?:Bearer|Basic|Token) +/i, ''))];
}

function hide(text: string, secrets: string[]): string {
  return secrets
    .filter(({ length }) => length >= SHORTEST)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      new URLSearchParams({ s: secret }).toString().slice(2),
    ])
    .sort((a, b) => b.length - a.length)
    .reduce((hidden, secret) => hidden.replaceAll(secret, '[hidden]'), text);
}
