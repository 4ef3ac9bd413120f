import type { Rule } from '../../rule.js';

export const toolsRules: readonly Rule[] = [];
