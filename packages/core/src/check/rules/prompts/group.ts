import type { Rule } from '../../rule.js';
import { sameList, uniqueNames } from './list.js';
import { mimeTypes } from './mime-types.js';
import { invalidArguments, missingArgument, optionalArguments, unknownPrompt } from './refusals.js';

export const promptsRules: readonly Rule[] = [
  uniqueNames,
  mimeTypes,
  unknownPrompt,
  missingArgument,
  invalidArguments,
  optionalArguments,
  sameList,
];
