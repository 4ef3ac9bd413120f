import { absent } from './absent.js';
import { contains } from './contains.js';
import { ere } from './ere.js';
import { every } from './every.js';
import { exact } from './exact.js';
import { json } from './json.js';
import { length } from './length.js';
import type { Matcher } from './matcher.js';
import { not } from './not.js';
import { oneOf } from './one-of.js';
import { paired } from './paired.js';
import { range } from './range.js';
import { re } from './re.js';
import { schema } from './schema.js';
import { type } from './type.js';
import { unordered } from './unordered.js';

export const MATCHERS: ReadonlyMap<string, Matcher> = new Map(
  [
    re,
    ere,
    contains,
    unordered,
    exact,
    every,
    oneOf,
    not,
    type,
    length,
    range,
    absent,
    json,
    schema,
    paired,
  ].map((matcher) => [matcher.name, matcher]),
);
