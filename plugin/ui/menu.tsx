import { Check, type IconNode } from 'lucide';
import type { ComponentChildren, TargetedKeyboardEvent } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

export interface MenuItem {
  icon: IconNode;
  label: string;
  run: () => void;
  /** Makes it one of a choice. */
  isChecked?: boolean;
  /** It has a button of its own in a wide view. */
  isNarrowOnly?: boolean;
  startsSection?: boolean;
}

interface Props {
  label: string;
  class?: string;
  items: (MenuItem | false | undefined)[];
  /** The button's content. */
  children: ComponentChildren;
}

/** A button and its menu, with the keys of the WAI-ARIA menu button pattern. */
export function Menu({ label, class: name = '', items, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  /** Where the focus starts, while it is open. */
  const [start, setStart] = useState<0 | -1>();
  const shown = () =>
    [...(frame.current?.querySelectorAll<HTMLElement>('[role^="menuitem"]') ?? [])].filter((item) => item.offsetParent);
  const close = () => {
    setStart(undefined);
    button.current?.focus();
  };

  useLayoutEffect(() => {
    const element = frame.current;
    if (start === undefined || !element) return;
    shown().at(start)?.focus();
    const leave = (event: Event) => event.composedPath().includes(element) || setStart(undefined);
    const types = ['pointerdown', 'focusin'];
    for (const type of types) element.ownerDocument.addEventListener(type, leave);
    return () => types.forEach((type) => element.ownerDocument.removeEventListener(type, leave));
  }, [start]);

  const onMenuKey = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === ' ') return;
    if (event.key === 'Tab') return close();
    const all = shown();
    const place = all.findIndex((item) => item === event.target);
    const following = [...all.slice(place + 1), ...all.slice(0, place + 1)];
    const moves: Record<string, HTMLElement | undefined> = {
      ArrowDown: following[0],
      ArrowUp: all.at(place - 1),
      Home: all[0],
      End: all.at(-1),
    };
    const next =
      event.key.length === 1
        ? following.find(({ textContent }) => textContent.toLowerCase().startsWith(event.key.toLowerCase()))
        : moves[event.key];
    if (event.key === 'Escape') close();
    else if (next) next.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onButtonKey = (event: TargetedKeyboardEvent<HTMLButtonElement>) => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    setStart(event.key === 'ArrowDown' ? 0 : -1);
  };

  return (
    <div class={`vr-menu-frame ${name}`} ref={frame}>
      <button
        type="button"
        class="clickable-icon"
        ref={button}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={start !== undefined}
        onClick={() => setStart(start === undefined ? 0 : undefined)}
        onKeyDown={onButtonKey}
      >
        {children}
      </button>
      {start !== undefined && (
        <div class="vr-menu" role="menu" onKeyDown={onMenuKey}>
          {items.map((item) => item && <Item key={item.label} item={item} close={close} />)}
        </div>
      )}
    </div>
  );
}

function Item({ item, close }: { item: MenuItem; close: () => void }) {
  return (
    <button
      type="button"
      class={item.isNarrowOnly ? 'clickable-icon vr-narrow' : 'clickable-icon'}
      role={item.isChecked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={item.isChecked}
      data-section={item.startsSection}
      tabIndex={-1}
      onPointerMove={({ currentTarget }) => currentTarget.focus()}
      onClick={() => {
        close();
        item.run();
      }}
    >
      <Icon icon={item.icon} />
      <span>{item.label}</span>
      {item.isChecked && <Icon icon={Check} />}
    </button>
  );
}
