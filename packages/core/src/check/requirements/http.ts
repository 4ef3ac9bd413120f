import type { Requirement } from '../requirement.js';
import { headerRequirements } from './http/headers.js';
import { sessionRequirements } from './http/sessions.js';
import { streamRequirements } from './http/streams.js';

export const httpRequirements: readonly Requirement[] = [
  ...streamRequirements,
  ...headerRequirements,
  ...sessionRequirements,
];
