import type { Rule } from '../../rule.js';
import { challenge, resourceMetadata, scopes } from './oauth.js';
import {
  missingCredential,
  refusalStatus,
  unauthenticatedDelete,
  wrongCredential,
} from './refusals.js';

export const authRules: readonly Rule[] = [
  missingCredential,
  wrongCredential,
  unauthenticatedDelete,
  refusalStatus,
  challenge,
  resourceMetadata,
  scopes,
];
