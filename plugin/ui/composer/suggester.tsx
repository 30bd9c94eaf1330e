import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Offered } from './use-suggester.ts';

const TITLES = { mention: 'Members', note: 'Notes', tag: 'Tags', command: 'Commands and skills', skill: 'Skills' };

interface Props {
  /** An option's id is this and its place. */
  id: string;
  offered: Offered;
  onPoint: (place: number) => void;
  onChoose: (place: number) => void;
}

/** The focus stays in the text box, which names the active option. */
export function Suggester({ id, offered: { trigger, options, active }, onPoint, onChoose }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active, options]);
  return (
    <div class="vr-suggester" onMouseDown={(press) => press.preventDefault()}>
      <div ref={list} id={id} role="listbox" tabIndex={0} aria-labelledby={`${id}-title`}>
        {options.map(({ insert, label, detail }, place) => (
          <div
            key={insert}
            id={`${id}-${place}`}
            role="option"
            aria-selected={place === active}
            onMouseMove={() => place !== active && onPoint(place)}
            onClick={() => onChoose(place)}
          >
            <div dir="auto">{label}</div>
            {detail && <small dir="auto">{detail}</small>}
          </div>
        ))}
      </div>
      {/* Obsidian would show an aria-label as a tooltip. */}
      <span id={`${id}-title`} hidden>
        {TITLES[trigger.kind]}
      </span>
      {trigger.kind === 'note' && !trigger.query.includes('#') && (
        <footer>
          <b>Type #</b> to link a heading
        </footer>
      )}
    </div>
  );
}
