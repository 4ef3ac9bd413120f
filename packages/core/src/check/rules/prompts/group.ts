import type { Rule } from '../../rule.js';

export const promptsRules: readonly Rule[] = [];
