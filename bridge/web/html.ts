// A page's HTML as Markdown. The DOM is a parser's alone: it loads nothing and runs no script.
import domino from '@mixmark-io/domino';
import { Readability } from '@mozilla/readability';
import { toMarkdown } from './markdown.ts';
import type { Page } from './reader.ts';

const UNSEEN = 'script, style, template, svg, iframe, object, canvas, select, [hidden]:not([hidden="until-found"])';
const AROUND = 'nav, aside, footer, [role="navigation"]';
/** An article with less than this share of the page's text is a wrong guess, as on a front page or a list. */
const LEAST_SHARE = 0.3;

export function readHtml(html: string, url: string, whole: boolean): Omit<Page, 'url'> {
  const document = domino.createDocument(html, true);
  const base = URL.parse(document.querySelector('base[href]')?.getAttribute('href') ?? '', url)?.href ?? url;
  // Readability reads these, and domino lacks them.
  Object.defineProperties(document, { baseURI: { value: base }, documentURI: { value: '' } });
  const { title } = document;
  remove(document, UNSEEN);
  const all = document.documentElement.querySelector('body')?.cloneNode(true);
  if (!all || !isElement(all)) return { title, text: '' };

  if (!whole) {
    remove(document, 'nav');
    const length = lengthOf(all) - lengthOf(...all.querySelectorAll(AROUND));
    const article = new Readability(document, { keepClasses: true, serializer: (node) => node }).parse();
    if (article?.content && isElement(article.content) && lengthOf(article.content) >= LEAST_SHARE * length) {
      const isExtract = lengthOf(article.content) < lengthOf(all);
      return { title, author: article.byline ?? undefined, text: toMarkdown(article.content, base), isExtract };
    }
  }
  return { title, text: toMarkdown(all, base) };
}

const isElement = (node: Node): node is HTMLElement => node.nodeType === node.ELEMENT_NODE;

function remove(document: Document, selector: string): void {
  for (const element of document.querySelectorAll(selector)) element.remove();
}

function lengthOf(...nodes: Node[]): number {
  return nodes.reduce((length, node) => length + (node.textContent ?? '').replace(/\s+/g, '').length, 0);
}
