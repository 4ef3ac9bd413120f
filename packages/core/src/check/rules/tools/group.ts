import type { Rule } from '../../rule.js';
import { annotations, headerAnnotations, nameFormat, uniqueNames } from './definitions.js';
import {
  argumentErrors,
  errorReporting,
  inputValidation,
  malformedCall,
  missingArguments,
  unknownTool,
} from './refusals.js';
import { content, embeddedResources, mediaType, outputSchema, structuredText } from './results.js';
import { stableOrder } from './stable-order.js';

export const toolsRules: readonly Rule[] = [
  nameFormat,
  uniqueNames,
  annotations,
  headerAnnotations,
  stableOrder,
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
