import type { Tree } from '../../json/tagged.js';
import { ItemsCheck } from '../items.js';
import type { Matcher } from './matcher.js';

export const unordered: Matcher = {
  name: 'unordered',
  description: 'a list with these items and no others, in any order',
  example: '!!unordered [read, write]',
  takes: ['array'],
  compile(value, site) {
    const items = (value as Tree[]).map((item, index) => site.compile(item, index));
    return new ItemsCheck(items, { allowsOthers: false });
  },
};
