import type { Rule } from '../../rule.js';

export const smokeRules: readonly Rule[] = [];
