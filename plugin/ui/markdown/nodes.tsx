// The allow-list: each element that Markdown can become is written here, and no attribute but a checked `href` takes
// its value from the text. Obsidian's own renderer would load remote images and run other plugins' processors.
import type { Nodes, Parents, Table } from 'mdast';
import { h, type ComponentChildren } from 'preact';
import { parseNoteUrl, parseWikilink } from '../../../core/wikilink.ts';
import { CopyButton } from '../copy-button.tsx';
import { NoteLink } from '../note-link.tsx';
import type { Parsed } from './parse.ts';

const DEEPEST = 60;

interface Scope extends Pick<Parsed, 'split'> {
  urls: Map<string, string>;
  depth: number;
  isInLink: boolean;
}

export function renderTree({ root, split }: Parsed): ComponentChildren {
  const definitions = root.children.filter((node) => node.type === 'definition').reverse();
  const urls = new Map(definitions.map(({ identifier, url }) => [identifier, url]));
  return renderChildren(root, { split, urls, depth: 0, isInLink: false });
}

export function CodeBlock({ text }: { text: string }) {
  return (
    <div class="vr-code">
      <pre>
        <code>{text}</code>
      </pre>
      <CopyButton text={text} label="Copy code" />
    </div>
  );
}

function renderChildren(parent: Parents, scope: Scope): ComponentChildren {
  const inner = { ...scope, depth: scope.depth + 1 };
  return parent.children.map((child) => (inner.depth > DEEPEST ? textOf(child, scope) : renderNode(child, inner)));
}

function renderNode(node: Nodes, scope: Scope): ComponentChildren {
  const children = () => 'children' in node && renderChildren(node, scope);
  switch (node.type) {
    case 'text':
      return scope.split(node.value).map((part, place) => (place % 2 && !scope.isInLink ? renderHeld(part) : part));
    case 'paragraph':
      return <p dir="auto">{children()}</p>;
    case 'heading':
      return h(`h${node.depth}`, { dir: 'auto' }, children());
    case 'emphasis':
      return <em>{children()}</em>;
    case 'strong':
      return <strong>{children()}</strong>;
    case 'delete':
      return <del>{children()}</del>;
    case 'blockquote':
      return <blockquote dir="auto">{children()}</blockquote>;
    case 'list':
      return node.ordered ? <ol start={node.start ?? 1}>{children()}</ol> : <ul>{children()}</ul>;
    case 'listItem':
      if (typeof node.checked !== 'boolean') return <li>{children()}</li>;
      return (
        <li class="vr-task">
          <input type="checkbox" checked={node.checked} disabled aria-label={node.checked ? 'Done' : 'To do'} />
          {children()}
        </li>
      );
    case 'table':
      return renderTable(node, scope);
    case 'code':
      return <CodeBlock text={textOf(node, scope)} />;
    case 'inlineCode':
      return <code>{textOf(node, scope)}</code>;
    case 'html':
      return <span class="vr-plain">{textOf(node, scope)}</span>;
    case 'break':
      return <br />;
    case 'thematicBreak':
      return <hr />;
    case 'link':
    case 'linkReference':
      return renderLink(node, renderChildren(node, { ...scope, isInLink: true }), scope);
    case 'image':
    case 'imageReference':
      return renderLink(node, node.alt ? `Image: ${scope.split(node.alt).join('')}` : 'Image', scope);
    case 'footnoteReference':
      return `[^${node.label}]`;
    case 'footnoteDefinition':
      return (
        <div class="vr-footnote">
          [^{node.label}]<div>{children()}</div>
        </div>
      );
    default:
      return children();
  }
}

function renderHeld(source: string): ComponentChildren {
  if (!source.endsWith(']]')) return source;
  const link = parseWikilink(source.slice(source.indexOf('[') + 2, -2));
  const label = link.label ?? [link.target, link.anchor].filter(Boolean).join(' › ');
  return label === '' ? source : <NoteLink link={link}>{label}</NoteLink>;
}

function renderLink(node: { url: string } | { identifier: string }, label: ComponentChildren, scope: Scope) {
  const url = scope.split('url' in node ? node.url : (scope.urls.get(node.identifier) ?? '')).join('');
  const note = scope.isInLink ? undefined : parseNoteUrl(url);
  if (note && /\.\w+$/.test(note.target)) return <NoteLink link={note}>{label}</NoteLink>;
  if (scope.isInLink || !/^(?:https?:\/\/|mailto:)/i.test(url)) return label;
  return (
    <a class="external-link" href={url} title={url} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

function renderTable({ children: rows, align }: Table, scope: Scope) {
  const [head, ...body] = rows.map((row, place) => (
    <tr>
      {row.children.map((cell, column) =>
        h(place === 0 ? 'th' : 'td', { class: `vr-align-${align?.[column] ?? 'start'}` }, renderChildren(cell, scope)),
      )}
    </tr>
  ));
  return (
    <div class="vr-table">
      <table>
        <thead>{head}</thead>
        <tbody>{body}</tbody>
      </table>
    </div>
  );
}

function textOf(node: Nodes, scope: Scope): string {
  if ('value' in node) return scope.split(node.value).join('');
  return 'children' in node ? node.children.map((child) => textOf(child, scope)).join('') : '';
}
