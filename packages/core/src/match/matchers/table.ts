import { ere } from './ere.js';
import type { Matcher } from './matcher.js';
import { re } from './re.js';

export const MATCHERS: ReadonlyMap<string, Matcher> = new Map(
  [re, ere].map((matcher) => [matcher.name, matcher]),
);
