import type { Rule } from '../../rule.js';
import { metadata, uniqueUris } from './entries.js';
import { invalidUri, notFound } from './not-found.js';
import { sameList } from './same-list.js';

export const resourcesRules: readonly Rule[] = [
  uniqueUris,
  metadata,
  notFound,
  invalidUri,
  sameList,
];
