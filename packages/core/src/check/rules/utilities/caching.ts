import { resourceReads } from '../../calls.js';
import { catalogue } from '../../catalogue.js';
import { orNone } from '../../repeat.js';
import type { Rule } from '../../rule.js';

export const hints: Rule = {
  id: 'caching/hints',
  about: 'discovery, lists and reads say how long and for whom they may be cached',
  fix: 'add ttlMs (0 or more) and cacheScope ("public" or "private") to the result; 0 and "private" are always safe',
  claims: ({ code, path }) =>
    code === 'protocol/message-shape' && /^result\.(ttlMs|cacheScope)$/.test(path ?? ''),
  hasOneCause: true,
  // The wire watch judges the results; they only have to be asked for.
  async examine(exam) {
    for (const name of ['tools', 'resources', 'templates', 'prompts'] as const)
      await orNone(catalogue(exam, name));
    await orNone(resourceReads(exam));
  },
};
