import type { Rule } from '../../rule.js';
import { arrayItems, propertyNames, requiredNames, topLevelUnion } from './portability.js';
import { references, rootType, valid } from './validity.js';

export const schemasRules: readonly Rule[] = [
  rootType,
  valid,
  references,
  requiredNames,
  topLevelUnion,
  arrayItems,
  propertyNames,
];
