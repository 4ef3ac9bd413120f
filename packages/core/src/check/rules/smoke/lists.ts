import { CATALOGUES, type Catalogue } from '../../../protocol/features.js';
import { catalogue } from '../../catalogue.js';
import type { Rule } from '../../rule.js';

export function list(kind: Catalogue): Rule {
  const { method, capability } = CATALOGUES[kind];
  return {
    id: `smoke/list-${kind}`,
    about: `${method} answers, up to its last page`,
    fix: `answer ${method} with a list, which may be empty, or do not declare ${capability}`,
    async examine(exam) {
      await catalogue(exam, kind);
    },
  };
}
