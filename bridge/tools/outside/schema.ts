// One schema that a provider refuses fails the whole request. So a server's schemas are reduced to what every provider
// takes. They only ever get looser, and the server checks the arguments itself.
import * as z from 'zod';
import { head } from '../../../core/text.ts';

type Schema = Record<string, unknown>;

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const BOUNDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];
/** References can make a small schema endless or huge. What lies past these is left open. */
const [DEEPEST, MOST_PARTS, LONGEST_DESCRIPTION] = [12, 2000, 1000];

const record = z.record(z.string(), z.unknown()).catch({});
const fieldsOf = (value: unknown): Schema => record.parse(value);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function plainSchema(root: unknown): Schema {
  let parts = 0;

  /** With its reference and its `allOf` folded in. `path` has the references that led here. */
  function flatten(given: unknown, path: string[]): { schema: Schema; path: string[] } {
    if (++parts > MOST_PARTS || path.length > DEEPEST) return { schema: {}, path };
    const { $ref, allOf, ...own } = fieldsOf(given);
    const isNew = typeof $ref === 'string' && /^#(\/|$)/.test($ref) && !path.includes($ref);
    const inner = isNew ? [flatten(lookUp(root, $ref), [...path, $ref])] : [];
    const all = [...inner, ...listOf(allOf).map((part) => flatten(part, [...path, '']))];
    const schemas = [...all.map(({ schema }) => schema), own];
    const required = schemas.flatMap((schema) => listOf(schema.required));
    const merged = Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema)));
    return {
      schema: { ...merged, properties: propertiesOf(schemas), required },
      path: [...new Set([...path, ...all.flatMap((one) => one.path.filter(Boolean))])],
    };
  }

  function reduce(given: unknown, from: string[], depth: number): Schema {
    if (depth > DEEPEST) return {};
    const { schema, path } = flatten(given, from);
    const below = (part: unknown) => reduce(part, path, depth + 1);
    const types = TYPES.filter(
      (type) => [schema.type].flat().includes(type) || (type === 'null' && schema.type && schema.nullable === true),
    );
    const choices = 'const' in schema ? [schema.const] : listOf(schema.enum);
    const branches = listOf(schema.anyOf ?? schema.oneOf).map(below);
    const notes = ['format', 'pattern', 'default'].flatMap((key) =>
      schema[key] === undefined ? [] : `(${key}: ${JSON.stringify(schema[key])})`,
    );
    const description = [typeof schema.description === 'string' ? schema.description : '', ...notes].join(' ').trim();
    const own = Object.entries(fieldsOf(schema.properties)).map(([name, part]): [string, Schema] => [
      name,
      below(part),
    ]);
    const required = own.flatMap(([name]) => (listOf(schema.required).includes(name) ? name : []));
    const items = Array.isArray(schema.items) || schema.prefixItems ? {} : schema.items;
    return {
      ...(types.length > 0 && { type: types.length === 1 ? types[0] : types }),
      ...(description && { description: head(description, LONGEST_DESCRIPTION) }),
      ...(choices.length > 0 && { enum: choices }),
      ...(branches.length > 0 && { anyOf: branches }),
      ...(types.includes('array') && { items: below(items) }),
      ...(own.length > 0 && { properties: Object.fromEntries(own) }),
      ...(required.length > 0 && { required }),
      ...Object.fromEntries(BOUNDS.flatMap((key) => (typeof schema[key] === 'number' ? [[key, schema[key]]] : []))),
    };
  }

  // At the top, providers take only an object with properties. A property that branches disagree on takes any of them.
  const { properties, required, anyOf } = reduce(root, [], 0);
  const offered = listOf(anyOf).flatMap((branch) => Object.entries(fieldsOf(fieldsOf(branch).properties)));
  const kinds = new Map<string, Map<string, unknown>>();
  for (const [name, part] of offered)
    kinds.set(name, (kinds.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(part), part));
  const either = [...kinds].map(([name, all]): [string, unknown] => {
    const some = [...all.values()];
    return [name, some.length === 1 ? some[0] : { anyOf: some }];
  });
  return {
    type: 'object',
    properties: { ...Object.fromEntries(either), ...fieldsOf(properties) },
    ...(required !== undefined && { required }),
  };
}

function propertiesOf(schemas: Schema[]): Schema {
  return Object.fromEntries(schemas.flatMap(({ properties }) => Object.entries(fieldsOf(properties))));
}

function lookUp(root: unknown, pointer: string): unknown {
  const keys = pointer.split('/').slice(1);
  return keys.reduce<unknown>(
    (part, key) => (part instanceof Object ? Reflect.get(part, key.replaceAll('~1', '/').replaceAll('~0', '~')) : {}),
    root,
  );
}
