import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { fold } from '../../core/paths.ts';
import { Dialog } from './dialog.tsx';
import { useId } from './use-id.ts';

/** More are drawn as the list is scrolled. */
const PAGE = 50;

export interface Choice {
  key: string;
  content: ComponentChildren;
  choose: (click: MouseEvent) => void;
}

interface Props {
  title: string;
  /** The field's name and placeholder. */
  label: string;
  query: string;
  onQuery: (query: string) => void;
  choices: Choice[];
  /** A line about the list: how long it is, or why it is empty. */
  status: string;
  /** What stands beside that line. */
  children?: ComponentChildren;
  onClose: () => void;
}

/** A dialog like Obsidian's quick switcher: type, move with the arrow keys, and choose with Enter. */
export function Picker({ title, label, query, onQuery, choices, status, children, onClose }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const [wanted, setWanted] = useState(0);
  const [limit, setLimit] = useState(PAGE);
  const active = Math.min(wanted, choices.length - 1);
  const shown = choices.slice(0, Math.max(limit, active + 2));
  const option = () => list.current?.querySelector<HTMLElement>('[aria-selected="true"]');
  useLayoutEffect(() => void option()?.scrollIntoView({ block: 'nearest' }), [active, query]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === 'Enter') option()?.click();
    else if (event.key === 'ArrowDown') setWanted(active + 1 < choices.length ? active + 1 : 0);
    else if (event.key === 'ArrowUp') setWanted(Math.max(0, active > 0 ? active - 1 : shown.length - 1));
    else return;
    event.preventDefault();
  };

  return (
    <Dialog title={title} class="vr-picker" onClose={onClose}>
      {(close) => (
        <>
          <input
            type="text"
            dir="auto"
            role="combobox"
            autocomplete="off"
            placeholder={label}
            aria-label={label}
            aria-controls={id}
            aria-expanded={shown.length > 0}
            aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
            value={query}
            onInput={({ currentTarget }) => {
              setWanted(0);
              onQuery(currentTarget.value);
            }}
            onKeyDown={onKeyDown}
          />
          <div
            id={id}
            role="listbox"
            ref={list}
            aria-labelledby={`${id}-status`}
            hidden={shown.length === 0}
            onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
              scrollHeight - scrollTop < 2 * clientHeight && setLimit(shown.length + PAGE)
            }
          >
            {shown.map(({ key, content, choose }, place) => (
              <div
                key={key}
                id={`${id}-${place}`}
                class="vr-row"
                role="option"
                aria-selected={place === active}
                onMouseMove={() => setWanted(place)}
                onClick={(click) => {
                  close();
                  choose(click);
                }}
              >
                {content}
              </div>
            ))}
          </div>
          <div class="vr-picker-foot">
            <small id={`${id}-status`} role="status">
              {status}
            </small>
            {children}
          </div>
        </>
      )}
    </Dialog>
  );
}

/** A test for whether a name holds every word of `query`. */
export function matcher(query: string): (name: string) => boolean {
  const words = fold(query).split(/\s+/);
  return (name) => words.every((word) => fold(name).includes(word));
}

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export function formatDay(at: string | number): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? String(at) : DAY.format(date);
}

export function Day({ at }: { at: string | number }) {
  return <small>{formatDay(at)}</small>;
}
