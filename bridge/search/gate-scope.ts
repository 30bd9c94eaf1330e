import { ME } from '../../core/message.ts';
import type { Config } from '../access/config.ts';
import type { Gate } from '../access/gate.ts';
import type { Scope } from './engine/passage.ts';

const scopes = new WeakMap<Gate, Scope>();

/** What a gate lets a search see, and what its authors are called. It is one object a gate, since search caches by it. */
export function scopeOf(gate: Gate): Scope {
  const scope = scopes.get(gate) ?? {
    maySearch: (path) => gate.maySearch(path),
    namesOf: (author) => namesOf(gate.config, author),
  };
  scopes.set(gate, scope);
  return scope;
}

export function namesOf({ agents, person }: Config, author: string): string[] {
  if (person !== undefined && (author === ME || author === person)) return [ME, person];
  return agents.filter(({ id }) => id === author).map(({ name }) => name);
}
