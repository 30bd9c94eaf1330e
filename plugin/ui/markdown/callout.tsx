import {
  Bug,
  Check,
  ChevronRight,
  CircleCheck,
  CircleHelp,
  ClipboardList,
  Flame,
  Info,
  List,
  Pencil,
  Quote,
  TriangleAlert,
  X,
  Zap,
  type IconNode,
} from 'lucide';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../icon.tsx';

/** Obsidian's types with their aliases. Any other looks like a note. */
const LOOKS: [types: string, icon: IconNode, colour: string][] = [
  ['abstract summary tldr', ClipboardList, 'cyan'],
  ['info', Info, 'blue'],
  ['todo', CircleCheck, 'blue'],
  ['tip hint important', Flame, 'cyan'],
  ['success check done', Check, 'green'],
  ['question help faq', CircleHelp, 'orange'],
  ['warning caution attention', TriangleAlert, 'orange'],
  ['failure fail missing', X, 'red'],
  ['danger error', Zap, 'red'],
  ['bug', Bug, 'red'],
  ['example', List, 'purple'],
  ['quote cite', Quote, 'grey'],
];

interface Props {
  type: string;
  /** `+` folds and starts open; `-` starts closed. */
  fold: string;
  title: ComponentChildren;
  children: ComponentChildren;
}

export function Callout({ type, fold, title, children }: Props) {
  const [isToggled, setToggled] = useState(false);
  const isOpen = (fold === '-') === isToggled;
  const [, icon = Pencil, colour = 'blue'] = LOOKS.find(([types]) => types.split(' ').includes(type)) ?? [];
  const head = (
    <>
      <Icon icon={icon} />
      <span dir="auto">{title}</span>
    </>
  );
  return (
    <div class="vr-callout" data-colour={colour} role="note">
      {fold === '' ? (
        <div class="vr-callout-title">{head}</div>
      ) : (
        <button
          type="button"
          class="vr-callout-title vr-fold"
          aria-expanded={isOpen}
          onClick={() => setToggled(!isToggled)}
        >
          {head}
          <span class="vr-chevron">
            <Icon icon={ChevronRight} />
          </span>
        </button>
      )}
      {isOpen && children}
    </div>
  );
}
