import type { Rule } from '../../rule.js';
import { annotations, headerAnnotations, nameFormat, uniqueNames } from './definitions.js';
import { declared, sameList, stableOrder } from './listing.js';
import {
  argumentErrors,
  errorReporting,
  inputValidation,
  malformedCall,
  missingArguments,
  unknownTool,
} from './refusals.js';
import { content, embeddedResources, mediaType, outputSchema, structuredText } from './results.js';

export const toolsRules: readonly Rule[] = [
  declared,
  nameFormat,
  uniqueNames,
  annotations,
  headerAnnotations,
  stableOrder,
  sameList,
  content,
  mediaType,
  embeddedResources,
  outputSchema,
  structuredText,
  errorReporting,
  unknownTool,
  inputValidation,
  argumentErrors,
  missingArguments,
  malformedCall,
];
