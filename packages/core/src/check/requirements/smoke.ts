import type { Requirement } from '../requirement.js';

export const smokeRequirements: readonly Requirement[] = [];
