import type { Rule } from '../../rule.js';

export const jsonrpcRules: readonly Rule[] = [];
