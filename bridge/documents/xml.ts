// XML with the prefixes of names left out, since writers of Office files choose them freely. No DTD is read.
import { decodeXML } from 'entities/decode';
import { Parser } from 'saxen';

export interface XmlListener {
  /** `attributes` works only during the call. Its names keep their prefixes, and its values their entities. */
  open(name: string, attributes: () => Record<string, string> | false): void;
  close(name: string): void;
  text(text: string): void;
}

export interface XmlElement {
  name: string;
  attributes: Partial<Record<string, string>>;
  children: XmlElement[];
  /** Its own, without its children's. */
  text: string;
}

const localName = (name: string) => name.slice(name.indexOf(':') + 1);
// saxen's own decoder breaks references past U+FFFF, such as an emoji's.
const decode = (text: string) => (text.includes('&') ? decodeXML(text) : text);

export function xmlParser(listener: XmlListener): Parser {
  return new Parser()
    .on('openTag', (name, attributes) => listener.open(localName(name), attributes))
    .on('closeTag', (name) => listener.close(localName(name)))
    .on('text', (text) => listener.text(decode(text)))
    .on('cdata', (text) => listener.text(text));
}

/** A listener that builds the tree below `document`. */
export function treeBuilder(): XmlListener & { document: XmlElement } {
  const document: XmlElement = { name: '', attributes: {}, children: [], text: '' };
  const above: XmlElement[] = [];
  let current = document;
  return {
    document,
    open(name, attributes) {
      const element: XmlElement = { name, attributes: {}, children: [], text: '' };
      const given = attributes() || {};
      for (const key in given) element.attributes[localName(key)] = decode(given[key] ?? '');
      current.children.push(element);
      above.push(current);
      current = element;
    },
    close: () => void (current = above.pop() ?? document),
    text: (text) => void (current.text += text),
  };
}

/** The first element down a path of names. */
export function child(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((parent, wanted) => parent?.children.find(({ name }) => name === wanted), element);
}

export function children(element: XmlElement | undefined, wanted: string): XmlElement[] {
  return element?.children.filter(({ name }) => name === wanted) ?? [];
}

/** The `val` attribute down a path, which is where Word keeps nearly every setting. */
export function setting(element: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attributes.val;
}
