import type { Rule } from '../../rule.js';

export const schemasRules: readonly Rule[] = [];
