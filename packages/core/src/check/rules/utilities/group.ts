import type { Rule } from '../../rule.js';

export const utilitiesRules: readonly Rule[] = [];
