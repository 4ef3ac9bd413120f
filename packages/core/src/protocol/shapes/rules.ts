import { listed } from '../../diagnostic/describe.js';
import { isObject, type Json, type JsonObject } from '../../json/value.js';
import type { Rule, Shape, Walk } from './shape.js';

export function rule(expected: string, check: (value: Json, walk: Walk) => void): Rule {
  return Object.assign(check, { expected });
}

export function scalar(expected: string, accepts: (value: Json) => boolean): Rule {
  return rule(expected, (value, walk) => {
    if (!accepts(value)) walk.mismatch(expected, value);
  });
}

function quoted(words: readonly string[]): string {
  return listed(
    words.map((word) => `"${word}"`),
    'or',
  );
}

export function oneOf(...words: string[]): Rule {
  return scalar(quoted(words), (value) => words.includes(value as string));
}

export function listOf(item: Shape, most = Infinity): Rule {
  return rule('a list', (value, walk) => {
    if (!Array.isArray(value)) {
      walk.mismatch('a list', value);
      return;
    }
    if (value.length > most) walk.fault(`expected at most ${most} items, got ${value.length}`);
    for (let index = 0; index < value.length && !walk.full; index++) {
      walk.at(index, value[index], item);
    }
  });
}

export function oneOrListOf(item: Shape): Rule {
  const list = listOf(item);
  return rule('a map or a list', (value, walk) => {
    walk.check(value, Array.isArray(value) ? list : item);
  });
}

/** A rule for a map that its fields alone cannot express. */
export function mapRule(check: (value: JsonObject, walk: Walk) => void): Rule {
  return rule('a map', (value, walk) => {
    if (isObject(value)) check(value, walk);
    else walk.mismatch('a map', value);
  });
}

export function mapOf(item: Shape): Rule {
  return mapRule((value, walk) => {
    for (const key of Object.keys(value)) {
      if (walk.full) return;
      walk.at(key, value[key], item);
    }
  });
}

/** Picks the one form that the sender meant, so that faults are not those of every form. */
export function choose(pick: (value: JsonObject) => Shape): Rule {
  return mapRule((value, walk) => {
    walk.check(value, pick(value));
  });
}

/** A map whose `key` names its form. The fields of `forms` are the known names. */
export function tagged(key: string, forms: Shape): Rule {
  return mapRule((value, walk) => {
    const known = walk.resolve(forms) as Record<string, Shape>;
    const tag = value[key];
    const form = typeof tag === 'string' && Object.hasOwn(known, tag) ? known[tag] : undefined;
    if (form === undefined) walk.mismatch(quoted(Object.keys(known)), tag, key);
    else walk.check(value, form);
  });
}

/** A map that needs at least one of two keys. */
export function eitherKey(first: string, second: string): Rule {
  return mapRule((value, walk) => {
    if (value[first] === undefined && value[second] === undefined) {
      walk.fault(`expected the key ${quoted([first, second])}, got neither`);
    }
  });
}

export function refused(reason: string): Rule {
  return rule('nothing', (_value, walk) => {
    walk.fault(reason);
  });
}
