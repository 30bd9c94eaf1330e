import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type Temml from 'temml';
import { messageOf } from '../../../core/errors.ts';

const LONGEST = 1500;
const DEEPEST = 16;
/** A macro, or a count of columns, makes a short formula as long as it likes. */
const UNBOUNDED =
  /\\(?:[gex]?def|let|futurelet|(?:new|renew|provide)command|DeclareMathOperator)(?![a-z])|\{aligne?d?at\*?\}(?!\s*\{\d\d?\})/i;

/** Its tables are built when the first formula needs them. */
let temml: typeof Temml | undefined;

/** TeX as MathML. What is wrong or past the bounds shows as written. */
export function Maths({ tex, source, isBlock }: { tex: string; source: string; isBlock: boolean }) {
  const element = useRef<HTMLSpanElement>(null);
  const [fault, setFault] = useState<{ tex: string; cause: string }>();
  const cause = refusalOf(tex) ?? (fault?.tex === tex ? fault.cause : undefined);

  useLayoutEffect(() => {
    const target = element.current;
    if (cause !== undefined || !target) return;
    const draw = (loaded: typeof Temml) => {
      try {
        // Without `trust`, the commands that take an address, a class or a style are errors.
        loaded.render(tex, target, { displayMode: isBlock, throwOnError: true, maxSize: [20, 200], wrap: 'tex' });
        // `\label` and `\ref` would name, and lead to, places in the app's own document.
        for (const named of target.querySelectorAll('[id], [href]'))
          for (const name of ['id', 'href']) named.removeAttribute(name);
      } catch (error) {
        setFault({ tex, cause: messageOf(error) });
      }
    };
    if (temml) draw(temml);
    else void import('temml').then((module) => draw((temml = module.default)));
  }, [tex, isBlock]);

  if (cause === undefined)
    return <span key="maths" ref={element} class={isBlock ? 'vr-maths vr-maths-block' : 'vr-maths'} />;
  return (
    <span key="source" class="vr-plain" title={cause}>
      {source}
    </span>
  );
}

function refusalOf(tex: string): string | undefined {
  if (tex.length > LONGEST) return `A formula is drawn up to ${LONGEST.toLocaleString()} characters.`;
  if (UNBOUNDED.test(tex)) return 'A formula that defines commands, or over 99 columns, is not drawn.';
  let depth = 0;
  for (const [mark] of tex.matchAll(/\\(?:left|right|begin|end)(?![a-z])|\\.|[{}]/g)) {
    if (['{', '\\left', '\\begin'].includes(mark) && ++depth > DEEPEST)
      return `A formula is drawn up to ${DEEPEST} groups deep.`;
    if (['}', '\\right', '\\end'].includes(mark)) depth--;
  }
  return undefined;
}
