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
  // Readability drops every aside, and in a manual those are the notes and warnings.
  for (const aside of document.querySelectorAll(
    'article aside, main aside[class*="note"], main aside[class*="aside"]',
  )) {
    const quote = document.createElement('blockquote');
    quote.append(...aside.childNodes);
    aside.replaceWith(quote);
  }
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
  for (const block of document.querySelectorAll('pre')) flatten(block);
  const title = document.querySelector('title')?.textContent ?? '';
  remove(document, 'title');
  return { document, title };
}

/** Makes a code block plain text. Readability would take a highlighted `comment` for a reader's, and drop it. */
function flatten(block: HTMLElement): void {
  for (const lineBreak of block.querySelectorAll('br')) lineBreak.replaceWith('\n');
  for (const line of block.querySelectorAll('div, code + code')) {
    const before = line.previousSibling?.textContent;
    if (before && !before.endsWith('\n')) line.before('\n');
  }
  remove(block, 'button');
  const classes = `${block.className} ${block.querySelector('code')?.className}`;
  block.className = /\blang(?:uage)?-[\w+#-]+/.exec(classes)?.[0] ?? '';
  block.replaceChildren(block.textContent);
}

const isElement = (node: Node): node is HTMLElement => node.nodeType === node.ELEMENT_NODE;

function remove(parent: ParentNode, selector: string): void {
  for (const element of parent.querySelectorAll(selector)) element.remove();
}

function lengthOf(node: Node): number {
  return (node.textContent ?? '').replace(/\s+/g, '').length;
}
