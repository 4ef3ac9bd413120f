import type { Rule } from '../../rule.js';
import { noOrphans, sigtermExit, stdinExit } from './exit.js';
import { readOnlyHint } from './read-only.js';

export const processRules: readonly Rule[] = [stdinExit, sigtermExit, noOrphans, readOnlyHint];
