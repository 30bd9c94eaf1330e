const QUOTED_CHARACTERS = 240;
const HIDDEN = '(hidden)';
/** Providers echo a key whole, or its two ends. */
const KEY_END_CHARACTERS = 8;

/** A provider's error as a short line, without secrets, anything shaped like one, or more of a URL than its origin. */
export function quotable(detail: string, secrets: string[]): string {
  const ends = secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .flatMap((secret) => [secret.slice(0, KEY_END_CHARACTERS), secret.slice(-KEY_END_CHARACTERS)]);
  const isSecret = (word: string) =>
    // A very short value, such as the 1 of a switch, would be found inside most words.
    ends.some((end) => (end.length < 4 ? word.split(/\W/).includes(end) : word.includes(end))) ||
    /\*\*\*|\bsk-|(?=[\w+=-]{0,31}\d)[\w+=-]{32}/.test(word);
  const text = innerMessage(detail.slice(0, 8000))
    .replace(/^\d{3}\b:? ?(status code \(no body\))?/, '')
    .replace(/^(Connection error\.|fetch failed): /, '')
    .replace(/<[^]*>/, ' ')
    .replace(/\b(https?:\/\/)(?:[^\s/]*@)?([^\s/?#"')]+)[^\s"')]*/gi, '$1$2')
    .replace(/\b(Bearer|Basic) \S+/g, `$1 ${HIDDEN}`)
    .replace(/\S+/g, (word) => (isSecret(word) ? HIDDEN : word))
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '');
  return text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : text;
}

/** The sentence inside an error's JSON body, which Google wraps twice. */
function innerMessage(detail: string): string {
  const quoted = /"message": ?("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})+")/u.exec(detail)?.[1];
  return quoted ? innerMessage(String(JSON.parse(quoted))) : detail;
}
