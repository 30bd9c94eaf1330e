// A page's HTML as Markdown. The DOM is only a tree: it loads nothing and runs no script.
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom/worker';
import { toMarkdown } from './markdown.ts';
import type { Page } from './reader.ts';

const UNSEEN = 'script, style, template, svg, iframe, object, canvas, select, [hidden]:not([hidden="until-found"])';
const AROUND = 'nav, aside, footer, [role="navigation"]';
/** An article with less than this share of the page's text is a wrong guess, as on a front page or a list. */
const LEAST_SHARE = 0.3;

export function readHtml(html: string, url: string, whole: boolean): Omit<Page, 'url'> {
  const { document, title } = parse(html);
  const base = URL.parse(document.querySelector('base[href]')?.getAttribute('href') ?? '', url)?.href ?? url;
  if (whole) return { title, text: toMarkdown(document.body, base) };

  const fullLength = lengthOf(document.body);
  const length = [...document.querySelectorAll(AROUND)].reduce((rest, part) => rest - lengthOf(part), fullLength);
  remove(document, 'nav');
  const article = new Readability(document, { keepClasses: true, serializer: (node) => node }).parse();
  const content = article?.content;
  // Readability has taken the document apart.
  if (!content || !isElement(content) || lengthOf(content) < LEAST_SHARE * length) return readHtml(html, url, true);
  const author = article.byline ?? undefined;
  return { title, author, text: toMarkdown(content, base), isExtract: lengthOf(content) < fullLength };
}

/** Unlike a browser, linkedom adds no `html` or `body` that a page leaves out, and keeps the case of `HREF`. */
function parse(html: string): { document: Document; title: string } {
  const { document } = parseHTML(
    `<html><head></head><body>${html.replace(/<(\/?(html|head|body)|!doctype)(\s[^<>]*)?>/gi, '')}</body></html>`,
  );
  for (const element of document.querySelectorAll('*')) {
    for (const name of element.getAttributeNames())
      if (/[A-Z]/.test(name)) element.setAttribute(name.toLowerCase(), element.getAttribute(name) ?? '');
  }
  remove(document, UNSEEN);
  const title = document.querySelector('title')?.textContent ?? '';
  remove(document, 'title');
  return { document, title };
}

const isElement = (node: Node): node is HTMLElement => node.nodeType === node.ELEMENT_NODE;

function remove(document: Document, selector: string): void {
  for (const element of document.querySelectorAll(selector)) element.remove();
}

function lengthOf(node: Node): number {
  return (node.textContent ?? '').replace(/\s+/g, '').length;
}
